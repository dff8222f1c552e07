#include "engine/config/ParameterAccess.h"
#include "engine/io/cmssw/Importer.h"
#include "engine/io/text/FileError.h"

#include <algorithm>
#include <utility>

// The values by which CMSSW turns a cut on cells off, where TrackLens has a switch.
namespace tracklens::cmssw {

std::optional<double> Importer::changedNumber(const Value* entry) {
    const std::optional<ParameterValue> value = entry ? numbersOf(*entry) : std::nullopt;
    if (!value)
        return std::nullopt;
    if (value->size() != 1)
        failAt(m_origin, entry->line, entry->key, " needs one number, not ", value->size());
    return *value == exported(entry->key) ? std::nullopt : std::optional(value->front());
}

void Importer::readZ0Cut(const Value& module) {
    const Value* entry = module.find(module.find("z0Cut") ? "z0Cut" : "cellZ0Cut");
    const std::optional<double> cut = changedNumber(entry);
    bool& on = m_parameters.cells.doZ0Cut;
    if (!entry || !cut || (!on && *cut >= wideOpen))
        return;
    if (!isFlat())
        on = *cut > 0;
    if (on || *cut > 0 || (isFlat() && *cut == 0))
        set(*entry, findParameter("z0Cut"), {*cut});
    if (on && *cut == 0 && !module.find("doZ0Cut"))
        note(*entry, "is 0, which in the flat style leaves no cell; doZ0Cut turns the cut off");
}

void Importer::readPtCut(const Value& module) {
    const Value* entry = module.find(module.find("ptCut") ? "ptCut" : "cellPtCut");
    bool& on = m_parameters.cells.doPtCut;
    if (isFlat() && m_producer.topology == Producer::Topology::HeavyIon) {
        // Its switch is on by default, and its cut is 0.
        on = entry && (on || !module.find("doPtCut"));
    }
    const std::optional<double> cut = changedNumber(entry);
    if (!entry || !cut)
        return;
    if (*cut == 0 || (*cut < 0 && !(isFlat() && on))) {
        on = false;
    } else {
        on |= !isFlat();
        set(*entry, findParameter("ptCut"), {*cut});
    }
}

void Importer::readClusterCuts(const Value& module) {
    struct Cut {
        const ParameterSpec* spec;
        const Value* entry;
        double value;
        bool changed;
    };
    const auto read = [&](const char* name) {
        const std::optional<double> number = changedNumber(module.find(name));
        return Cut{&findParameter(name), module.find(name), number.value_or(exported(name).at(0)), number.has_value()};
    };
    const std::array lengths{read("minYsizeB1"), read("minYsizeB2")};
    const std::array differences{read("maxDYsize12"), read("maxDYsize"), read("maxDYPred")};
    const bool differencesChanged = std::ranges::any_of(differences, &Cut::changed);
    if (!differencesChanged && std::ranges::none_of(lengths, &Cut::changed))
        return;

    // No cluster is shorter than 1.
    const auto cutsLength = [](const Cut& cut) { return cut.value > 1; };
    bool& on = m_parameters.cells.doClusterCut;
    if (std::ranges::none_of(differences, [](const Cut& cut) { return cut.value > 0; })) {
        on = false;
        for (const Cut& cut : lengths) {
            if (cut.entry && cutsLength(cut))
                note(*cut.entry, "is not applied: no maxDY is above 0, which turns the cuts on cluster size off");
        }
        return;
    }
    const bool open = std::ranges::none_of(lengths, cutsLength) &&
                      std::ranges::all_of(differences, [](const Cut& cut) { return cut.value >= cut.spec->range.max; });
    if (open && !on)
        return;
    const bool wasOn = std::exchange(on, true);
    for (const Cut& cut : lengths)
        set(cut.entry ? *cut.entry : module, *cut.spec, {std::max(cut.value, 0.0)});
    if (wasOn && !differencesChanged)
        return;
    for (const Cut& cut : differences) {
        const Value& entry = cut.entry ? *cut.entry : module;
        set(entry, *cut.spec, {std::max(cut.value, 0.0)});
        if (cut.value < 0)
            note(entry, "does not turn its cut off, since another maxDY is above 0: CMSSW rejects every cell that it "
                        "applies to. It is read as 0");
    }
}

} // namespace tracklens::cmssw
