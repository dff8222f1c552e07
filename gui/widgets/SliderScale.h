#pragma once

#include "engine/config/ParameterTable.h"

namespace tracklens::gui {

/// Maps a parameter's range onto a slider's steps, so that each step is a round number.
class SliderScale {
public:
    explicit SliderScale(const ParameterSpec& spec);

    int steps() const { return m_steps; }
    double valueAt(int position) const;
    int positionOf(double value) const;

private:
    ParameterRange m_range;
    bool m_whole;
    int m_steps;
};

} // namespace tracklens::gui
