#include "gui/widgets/SliderScale.h"

#include <algorithm>
#include <cmath>

namespace tracklens::gui {
namespace {

constexpr int finestSteps = 1000;

/// To a multiple of 10^exponent, as the number that one would type.
double roundedTo(double value, int exponent) {
    const double power = std::pow(10.0, std::abs(exponent));
    return exponent < 0 ? std::round(value * power) / power : std::round(value / power) * power;
}

} // namespace

SliderScale::SliderScale(const ParameterSpec& spec, const std::optional<ParameterRange>& axis)
    : m_range(axis.value_or(spec.range)), m_limits(spec.range), m_whole(spec.type != ParameterType::Real),
      m_steps(finestSteps) {
    const int stepsPerUnit = axis && m_whole ? 2 : 1; // bins of whole numbers end on halves
    if (m_whole && !m_range.logarithmic)
        m_steps = static_cast<int>(std::min(stepsPerUnit * (m_range.max - m_range.min), 2.0 * finestSteps));
    m_singleStep = std::max(stepsPerUnit, m_steps / 200);
}

double SliderScale::valueAt(int position) const {
    const double fraction = static_cast<double>(position) / m_steps;
    const double exact = m_range.logarithmic ? m_range.min * std::pow(m_range.max / m_range.min, fraction)
                                             : std::lerp(m_range.min, m_range.max, fraction);
    const double step = m_range.logarithmic ? exact / 100 : (m_range.max - m_range.min) / m_steps;
    const int exponent = static_cast<int>(std::floor(std::log10(step) + 1e-6));
    return std::clamp(roundedTo(exact, m_whole ? std::max(exponent, 0) : exponent), m_limits.min, m_limits.max);
}

int SliderScale::positionOf(double value) const {
    const double fraction = m_range.logarithmic ? std::log(value / m_range.min) / std::log(m_range.max / m_range.min)
                                                : (value - m_range.min) / (m_range.max - m_range.min);
    return static_cast<int>(std::lround(std::clamp(fraction, 0.0, 1.0) * m_steps));
}

} // namespace tracklens::gui
