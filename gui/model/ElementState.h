#pragma once

#include "engine/analysis/ListedCuts.h"
#include "gui/model/SessionState.h"

namespace tracklens::gui {

/// The layer pair and the layer whose cuts are being edited, and whether their mirrors follow.
class ElementState : public QObject {
    Q_OBJECT

public:
    ElementState(AppState& state, SessionState& session);

    AppState& state() const { return m_state; }
    /// Always one of the current detector's; noIndex for a shape that is no list, or if there is none.
    Index chosen(ParameterShape shape) const;
    /// Also has the views show it.
    void choose(ParameterShape shape, Index element);
    /// By its name. False if the detector has no such pair or layer.
    bool choose(const std::string& name);
    /// Which of the two the views show.
    std::optional<ParameterShape> shown() const { return m_shown; }
    void stopShowing();

    bool tiesMirrors() const { return m_tiesMirrors; }
    void setTiesMirrors(bool ties);
    /// The other pair or layer that changes with the chosen one; else noIndex.
    Index tiedTo(ParameterShape shape) const;

    /// Sets a single number, or an element with its mirror, as one step of undo. Throws Error.
    void change(const ParameterSpec& spec, Index element, double value);
    /// Gives the chosen element, and its mirror, the preset's value.
    void reset(const ParameterSpec& spec);

signals:
    void changed();
    /// The user wants to see the cuts of the chosen one.
    void wanted(ParameterShape shape);

private:
    AppState& m_state;
    std::shared_ptr<const Detector> m_detector;
    Index m_pair = 0;
    Index m_layer = 0;
    std::optional<ParameterShape> m_shown;
    bool m_tiesMirrors = true;
};

} // namespace tracklens::gui
