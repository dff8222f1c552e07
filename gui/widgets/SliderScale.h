#pragma once

#include "engine/config/ParameterTable.h"

namespace tracklens::gui {

/// Maps a parameter's range onto a slider's steps, so that each step is a round number.
class SliderScale {
public:
    /// With `axis`, the slider spans that, and stops where the parameter's range ends.
    explicit SliderScale(const ParameterSpec& spec, const std::optional<ParameterRange>& axis = {});

    int steps() const { return m_steps; }
    /// For an arrow key.
    int singleStep() const { return m_singleStep; }
    double valueAt(int position) const;
    int positionOf(double value) const;

private:
    ParameterRange m_range;
    ParameterRange m_limits;
    bool m_whole;
    int m_steps;
    int m_singleStep;
};

} // namespace tracklens::gui
