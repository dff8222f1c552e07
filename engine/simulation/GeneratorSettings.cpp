#include "engine/simulation/GeneratorSettings.h"

#include <algorithm>
#include <cmath>
#include <type_traits>

namespace tracklens {
namespace {

using Kind = GeneratorSetting::Kind;
using G = GeneratorSettings;

struct Group {
    std::string_view title;
    std::optional<HardProcess> onlyFor;
};

template <auto Member>
GeneratorSetting number(const Group& group, std::string_view key, double min, double max, std::string_view unit,
                        std::string_view help) {
    using Value = std::remove_cvref_t<decltype(G{}.*Member)>;
    GeneratorSetting setting{key, group.title, unit, help, Kind::Range, min, max, {}, group.onlyFor};
    if constexpr (std::is_same_v<Value, SettingValue>) {
        setting.get = [](const G& settings) { return settings.*Member; };
        setting.set = [](G& settings, SettingValue value) { settings.*Member = value; };
    } else {
        setting.kind = std::is_same_v<Value, double> ? Kind::Number
                       : std::is_same_v<Value, bool> ? Kind::Switch
                       : std::is_enum_v<Value>       ? Kind::Choice
                                                     : Kind::Whole;
        setting.get = [](const G& settings) {
            const auto value = static_cast<double>(settings.*Member);
            return SettingValue{value, value};
        };
        setting.set = [](G& settings, SettingValue value) { settings.*Member = static_cast<Value>(value.low); };
    }
    return setting;
}

template <auto Member>
GeneratorSetting choice(const Group& group, std::string_view key, std::vector<std::string_view> choices,
                        std::string_view help) {
    GeneratorSetting setting = number<Member>(group, key, 0, static_cast<double>(choices.size() - 1), "", help);
    setting.choices = std::move(choices);
    return setting;
}

std::vector<GeneratorSetting> makeTable() {
    const Group collisions{"Collisions", {}};
    const Group gun{"Particle gun", HardProcess::Gun};
    const Group jets{"Jets", HardProcess::Jets};
    const Group effects{"Detector effects", {}};
    return {
        choice<&G::process>(collisions, "process", {"gun", "jets", "zmumu", "none"},
                            "The hard collision: a particle gun, jets, Z to two muons, or none"),
        number<&G::pileUp>(collisions, "pileup", 0, 1000, "", "The number of soft collisions beside it"),
        number<&G::seed>(collisions, "seed", 0, 1e15, "", "The same seed gives the same event"),
        number<&G::beamSigmaZ>(collisions, "beam-sigma-z", 0, 20, "cm", "The spread of the collisions along the beam"),
        number<&G::beamSigmaXy>(collisions, "beam-sigma-xy", 0, 0.1, "cm", "Their spread across the beam"),
        number<&G::minPt>(collisions, "min-pt", 0, 10, "GeV", "Softer particles of the collisions are left out"),
        number<&G::maxEta>(collisions, "max-eta", 0, 10, "", "So are those beyond this |eta|; 0 keeps them all"),

        choice<&G::particle>(gun, "particle", {"muon", "pion", "kaon", "proton"}, "What the gun shoots"),
        number<&G::count>(gun, "count", 1, 10000, "", "Particles in an event"),
        number<&G::pt>(gun, "pt", 0.05, 1000, "GeV", "Transverse momentum; a range is even in its logarithm"),
        number<&G::eta>(gun, "eta", -5, 5, "", "Pseudorapidity"),
        number<&G::phi>(gun, "phi", -6.3, 6.3, "rad", "Azimuth"),
        choice<&G::charge>(gun, "charge", {"both", "positive", "negative"}, "The sign of the charge"),
        number<&G::vertexX>(gun, "vertex-x", -10, 10, "cm", "Where the gun stands in x, from the beam spot"),
        number<&G::vertexY>(gun, "vertex-y", -10, 10, "cm", "Where the gun stands in y, from the beam spot"),
        number<&G::vertexZ>(gun, "vertex-z", -50, 50, "cm", "Where the gun stands in z, from the beam spot"),

        number<&G::jets>(jets, "jets", 1, 20, "", "The number of jets; they come in pairs, back to back"),
        number<&G::jetPt>(jets, "jet-pt", 5, 2000, "GeV", "The least pT of a jet; the spectrum falls from there"),

        number<&G::scattering>(effects, "scattering", 0, 10, "",
                               "A factor on the angles of multiple scattering in the beam pipe and the modules"),
        number<&G::energyLoss>(effects, "energy-loss", 0, 10, "", "A factor on the energy lost by ionisation"),
        number<&G::secondaries>(effects, "secondaries", 0, 3, "",
                                "A factor on the rates of conversions, nuclear collisions, delta rays and K0 decays"),
        number<&G::resolution>(effects, "resolution", 0, 20, "",
                               "A factor on the detector's hit errors; the hits state the result"),
        number<&G::clusterSize>(effects, "cluster-size", 0, 3, "",
                                "A factor on the sensors' depth, and so on cluster lengths; 0 records no lengths"),
        number<&G::inefficiency>(effects, "inefficiency", 0, 1, "", "The chance that a crossing leaves no hit"),
        number<&G::noise>(effects, "noise", 0, 100000, "", "Hits of no particle in an event"),
        number<&G::moduleWidth>(effects, "module-width", 0.5, 1.5, "",
                                "A factor on the modules' width: wider ones overlap more, narrower ones leave gaps"),
        number<&G::overlaps>(effects, "overlaps", 0, 1, "",
                             "Whether a particle leaves a second hit in a layer where modules overlap"),
        number<&G::realModules>(effects, "real-modules", 0, 1, "",
                                "Off puts generic modules in place of the detector's own, unless some are tilted"),
    };
}

} // namespace

bool GeneratorSetting::accepts(SettingValue value) const {
    const bool within = min <= value.low && value.low <= value.high && value.high <= max;
    if (kind == Kind::Range)
        return within;
    return within && value.low == value.high && (kind == Kind::Number || value.low == std::floor(value.low));
}

std::span<const GeneratorSetting> generatorSettingTable() {
    static const std::vector<GeneratorSetting> table = makeTable();
    return table;
}

const GeneratorSetting* findGeneratorSetting(std::string_view key) {
    const auto table = generatorSettingTable();
    const auto found = std::ranges::find(table, key, &GeneratorSetting::key);
    return found == table.end() ? nullptr : &*found;
}

} // namespace tracklens
