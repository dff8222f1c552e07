#pragma once

#include "engine/config/Parameters.h"
#include "engine/model/Detector.h"
#include "engine/model/Stage.h"

#include <functional>
#include <optional>
#include <span>
#include <string_view>

namespace tracklens {

enum class ParameterType : std::uint8_t { Bool, Integer, Real };

enum class ParameterShape : std::uint8_t {
    Scalar,
    PerLayer,
    PerPair,
    Coefficients, ///< two or four numbers
    Learned,      ///< what training wrote, or nothing; not for sliders, scans or the tuner
};

/// One number for a scalar (0 or 1 for a Bool), or one for each element.
using ParameterValue = std::vector<double>;

struct ParameterRange {
    double min = 0;
    double max = 1;
    bool logarithmic = false; ///< whether a slider or a search should step by ratios; then min > 0
};

struct ParameterSpec {
    std::string_view key;
    std::vector<std::string_view> aliases;
    ParameterType type = ParameterType::Real;
    ParameterShape shape = ParameterShape::Scalar;
    std::string_view unit;
    ParameterRange range;
    std::string_view help;
    Stage group = Stage::Cells;      ///< where a user looks for it
    Stage firstStage = Stage::Cells; ///< the first stage that it affects
    std::function<ParameterValue(const Detector&)> defaultValue;
    std::function<ParameterValue(const Parameters&)> get;
    std::function<void(Parameters&, const ParameterValue&)> set; ///< unchecked; see setParameter()
    std::optional<std::size_t> offset = {}; ///< of its member in Parameters, in bytes, if it has one to itself
    std::string_view title = {};            ///< its name in plain words
    /// The keys of the switches that it depends on; with "!" before one that must be off.
    std::vector<std::string_view> switches = {};
    bool isMain = false; ///< among the few to show first
};

/// Every parameter, in the order of the stages.
std::span<const ParameterSpec> parameterTable();

/// The row that declares a member of `parameters`. Throws std::logic_error if there is none.
const ParameterSpec& specOfMember(const Parameters& parameters, const void* member);

} // namespace tracklens
