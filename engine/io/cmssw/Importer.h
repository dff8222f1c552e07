#pragma once

#include "engine/io/cmssw/Counterparts.h"
#include "engine/io/cmssw/Producer.h"

#include <optional>

namespace tracklens::cmssw {

/// Applies the entries of CMSSW modules to a set of parameters, and lists what it cannot apply.
/// An entry that an export of the parameters would repeat changes nothing. All functions throw Error.
class Importer {
public:
    Importer(CmsswImport& result, const Detector& detector, std::string origin);

    void readTracks(const python::Value& module);
    void readVertices(const python::Value& module);

private:
    using Value = python::Value;
    /// For each pair of the file, that of the detector or noIndex.
    using PairMap = std::vector<Index>;

    bool isFlat() const { return styleOf(m_producer.release) == CmsswStyle::Flat; }
    void note(const Value& entry, const std::string& remark);
    /// Nothing, and a note, if the entry is not made of constant numbers.
    std::optional<ParameterValue> numbersOf(const Value& entry);
    bool isTable(const Value& entry);
    /// What an export of the parameters, as they are now, has under this name; empty if nothing.
    ParameterValue exported(std::string_view name) const;
    void set(const Value& entry, const ParameterSpec& spec, ParameterValue value);
    void readEntry(const Value& entry, std::string_view prefix = "");
    void readQualityCuts(const Value& table);

    // In ImporterSwitches.cpp.
    /// Nothing if there is no entry, or if it is unreadable or repeats an export.
    std::optional<double> changedNumber(const Value* entry);
    void readZ0Cut(const Value& module);
    void readPtCut(const Value& module);
    void readClusterCuts(const Value& module);

    // In ImporterGeometry.cpp.
    void readGeometry(const Value& table);
    PairMap defaultPairs(const Value& table);
    PairMap readPairGraph(const Value& table);
    void compareStarts(const Value& entry, const PairMap& pairs);
    void readColumn(const Value& entry, const PairMap& pairs);
    void foldIntoGeneralCuts(const ParameterSpec& list, const std::vector<Index>& elements);

    Parameters& m_parameters;
    std::vector<std::string>& m_unmatched;
    const Detector& m_detector;
    std::string m_origin;
    Producer m_producer;
};

} // namespace tracklens::cmssw
