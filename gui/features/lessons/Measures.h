#pragma once

#include "gui/shell/Shell.h"

namespace tracklens::gui {

/// The window at one moment, at which its snapshot is the result of its event and settings.
class Observation {
public:
    Observation(const Model& model, const Panels& panels, double answer)
        : m_model(model), m_panels(panels), m_answer(answer) {}

    const Model& model() const { return m_model; }
    const Panels& panels() const { return m_panels; }
    /// NaN if none is typed.
    double answer() const { return m_answer; }
    const Snapshot& snapshot() const { return m_model.state.snapshot(); }
    /// Also while the truth is hidden. Both are null if the event has none.
    const PreparedTruth* truth();
    const Matching* matching();

private:
    const Model& m_model;
    const Panels& m_panels;
    double m_answer;
    std::optional<PreparedTruth> m_truth;
    std::optional<Matching> m_matching;
};

/// Something that a lesson can wait for, or quote.
struct Measure {
    std::function<double(Observation&)> value; ///< NaN if there is none now
    int decimals = -1;                         ///< negative for as many as it needs
    std::vector<std::string> valueNames = {};  ///< if the value is an index into these
    bool isAnswer = false;
    bool isRatio = false; ///< NaN then reads "none"
};

/// Throws Error, listing the names, if there is none.
Measure findMeasure(const std::string& name);

/// Each NAME of {NAME}.
std::vector<std::string> measuresNamedIn(const QString& text);
/// Puts the values in their place; "…" where there is none, or no observation.
QString withMeasures(QString text, Observation* observation);

/// The highPurity track of highest pT; noIndex if there is none.
Index hardestTrack(const Result& result);

} // namespace tracklens::gui
