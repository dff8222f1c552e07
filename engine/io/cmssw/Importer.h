#pragma once

#include "engine/io/cmssw/Counterparts.h"
#include "engine/io/cmssw/PairGraph.h"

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
    bool isForPhase2() const { return m_producer.isPhase2() && isPhase2Detector(m_detector); }
    void note(const Value& entry, const std::string& remark);
    /// Nothing, and a note, if the entry is not made of constant numbers.
    std::optional<ParameterValue> numbersOf(const Value& entry);
    bool isTable(const Value& entry);
    /// What an export of the parameters, as they are now, has under this name; empty if nothing.
    ParameterValue exported(std::string_view name) const;
    void set(const Value& entry, const ParameterSpec& spec, ParameterValue value);
    void readEntry(const Value& entry, std::string_view prefix = "");
    void checkDetector(const Value& module);
    void readQualityCuts(const Value& table);
    void readChi2ByLength(const Value& table);

    // In ImporterSwitches.cpp.
    /// Nothing if there is no entry, or if it is unreadable or repeats an export.
    std::optional<double> changedNumber(const Value* entry);
    void readZ0Cut(const Value& module);
    void readPtCut(const Value& module);
    void readClusterCuts(const Value& module);

    // In ImporterGraph.cpp.
    PairMap defaultPairs(const Value& table);
    PairMap readPairGraph(const Value& table);
    /// Lists those that the detector lacks.
    PairMap matchListed(const std::vector<ListedPair>& listed, const Value& entry);
    void buildOnly(const PairMap& pairs, const Value& graph);
    void readStarts(const Value& entry, const PairMap& pairs);
    void readFlatPhase2Pairs(const Value& module);

    // In ImporterGeometry.cpp.
    /// The numbers of a list by pair or by layer, each with the detector's pair or layer.
    using Column = std::vector<std::pair<Index, double>>;
    void readGeometry(const Value& table);
    /// Empty if the entry is unreadable, or repeats an export.
    Column changedColumn(const Value& entry, const std::vector<Index>& elements, bool perLayer);
    void readColumn(const Value& entry, const PairMap& pairs);
    void readWindow(const Value& entry, const PairMap& pairs);
    void readCurvatureSteps(const Value& table);
    void foldIntoGeneralCuts(const ParameterSpec& list, const std::vector<Index>& elements);

    Parameters& m_parameters;
    std::vector<std::string>& m_unmatched;
    const Detector& m_detector;
    std::string m_origin;
    Producer m_producer;
};

} // namespace tracklens::cmssw
