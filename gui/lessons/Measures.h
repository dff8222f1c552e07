#pragma once

#include "engine/analysis/PreparedTruth.h"
#include "engine/simulation/GeneratorSettings.h"
#include "render/Snapshot.h"

#include <QString>

#include <functional>
#include <optional>

namespace tracklens {

class MainWindow;

/// The window at one moment, at which its snapshot is the result of its event and settings.
class Observation {
public:
    Observation(MainWindow& window, const GeneratorSettings& generator, double answer)
        : m_window(window), m_generator(generator), m_answer(answer) {}

    MainWindow& window() const { return m_window; }
    const GeneratorSettings& generator() const { return m_generator; }
    /// NaN if none is typed.
    double answer() const { return m_answer; }
    const Snapshot& snapshot() const;
    /// Also while the truth is hidden. Both are null if the event has none.
    const PreparedTruth* truth();
    const Matching* matching();

private:
    MainWindow& m_window;
    const GeneratorSettings& m_generator;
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

} // namespace tracklens
