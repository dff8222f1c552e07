#pragma once

#include <cstdint>
#include <numbers>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace tracklens {

/// One value if its ends are equal.
struct SettingValue {
    double low = 0;
    double high = 0;

    bool operator==(const SettingValue&) const = default;
};

enum class HardProcess : std::uint8_t { Gun, Jets, ZToMuons, None };
enum class GunParticle : std::uint8_t { Muon, Pion, Kaon, Proton };
enum class GunCharge : std::uint8_t { Both, Positive, Negative };

/// generatorSettingTable() gives each member its key, unit, range and meaning.
struct GeneratorSettings {
    HardProcess process = HardProcess::Jets;
    int pileUp = 0;
    std::uint64_t seed = 1;
    double beamSigmaZ = 3.5;
    double beamSigmaXy = 0.001;

    GunParticle particle = GunParticle::Muon;
    int count = 10;
    SettingValue pt{1, 10};
    SettingValue eta{-2.5, 2.5};
    SettingValue phi{-std::numbers::pi, std::numbers::pi};
    GunCharge charge = GunCharge::Both;
    double vertexX = 0;
    double vertexY = 0;
    double vertexZ = 0;

    int jets = 4;
    double jetPt = 40;

    double scattering = 1;
    double energyLoss = 1;
    double secondaries = 1;
    double resolution = 1;
    double clusterSize = 1;
    double inefficiency = 0.01;
    int noise = 0;
    double moduleWidth = 1;
    bool overlaps = true;
    bool realModules = true;
    double minPt = 0;
    double maxEta = 0;

    bool operator==(const GeneratorSettings&) const = default;
};

/// The one declaration of a setting, from which come its option, its widget and its key in files.
struct GeneratorSetting {
    enum class Kind : std::uint8_t { Number, Whole, Range, Switch, Choice };

    std::string_view key;
    std::string_view group;
    std::string_view unit;
    std::string_view help;
    Kind kind = Kind::Number;
    double min = 0;
    double max = 0;
    std::vector<std::string_view> choices; ///< a Choice's value is an index into these
    std::optional<HardProcess> onlyFor;    ///< the process that reads it, if only one does
    SettingValue (*get)(const GeneratorSettings&) = nullptr;
    void (*set)(GeneratorSettings&, SettingValue) = nullptr; ///< for a value that accepts() has passed

    bool accepts(SettingValue value) const;
};

/// Those of a group are adjacent.
std::span<const GeneratorSetting> generatorSettingTable();

/// Null if there is none.
const GeneratorSetting* findGeneratorSetting(std::string_view key);

} // namespace tracklens
