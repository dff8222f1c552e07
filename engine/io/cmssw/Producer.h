#pragma once

#include "engine/io/cmssw/CmsswFile.h"
#include "engine/io/cmssw/PythonValue.h"

namespace tracklens::cmssw {

/// Which of CMSSW's track producers a module is. Each has defaults of its own.
struct Producer {
    using Topology = CmsswProducer;

    CmsswRelease release = releaseOf(CmsswStyle::Flat);
    Topology topology = Topology::Phase1;
    bool of2021 = false; ///< the CUDA producer with fit5as4

    /// By the module's type and the names that it sets. A module that fits both styles is taken as flat.
    static Producer of(const python::Value& module);
    /// The same, but a module whose type does not tell is taken to be for this detector.
    static Producer of(const python::Value& module, const Detector& detector);
    /// The one for an export: `wanted`, or else the one that suits, or the nearest to that which the release has.
    static Producer forExport(const Parameters& parameters, const Detector& detector, CmsswRelease release,
                              std::optional<Topology> wanted = {});

    bool isPhase2() const { return topology >= Topology::Phase2; }
    /// The length of its lists by layer.
    Index layerCount(const Detector& detector) const;
    /// Its default for maxNumberOfDoublets.
    double doubletCapacity() const;
    /// The names of the plug-ins, such as CAHitNtupletAlpakaPhase2OT@alpaka.
    std::string trackType() const;
    std::string vertexType() const;

    /// Our defaults, with the producer's where they differ.
    Parameters defaults(const Detector& detector) const;
    /// Such as "the heavy-ion producer of the flat style".
    std::string text() const;
};

/// Whether the module's type holds `part`, which is in lower case.
bool hasType(const python::Value& module, std::string_view part);

bool setsAnyOf(const python::Value& table, std::initializer_list<std::string_view> names);

} // namespace tracklens::cmssw
