#pragma once

#include "engine/config/ParameterTable.h"
#include "gui/model/Cuts.h"

#include <QUndoStack>

namespace tracklens::gui {

class AppState;

/// The cuts, and their history. Nothing changes them before there is an event.
class CutState : public QObject {
    Q_OBJECT

public:
    explicit CutState(AppState& state);

    const Cuts& values() const { return m_cuts; }
    const std::vector<Mask>& masks() const { return m_cuts.masks; }
    QUndoStack& undoStack() { return m_undoStack; }

    /// Changes between these two calls make one step of undo, as a drag should.
    void beginGesture() { m_gesture = ++m_gestureCount; }
    void endGesture() { m_gesture = 0; }
    /// Each of the five is one step of undo, and starts a run. The last three throw Error and then change nothing.
    void change(const Cuts& cuts, const QString& description);
    /// A field or beam spot that changes counts as given.
    void changeSettings(const Settings& settings, const QString& description);
    void changeParameter(const ParameterSpec& spec, const ParameterValue& value);
    void usePreset(const QString& nameOrFile);
    void changeMasks(const std::vector<Mask>& masks, const QString& description);
    /// Throws Error.
    void savePresetAs(const QString& file);

    /// To be asked before a preset replaces the cuts; false keeps them.
    std::function<bool()> mayReplace = [] { return true; };

signals:
    void changed();

private:
    friend class AppState;
    class Change;

    AppState& m_state;
    Cuts m_cuts;
    QUndoStack m_undoStack;
    int m_sample = 0;  ///< counts the samples that were shown
    int m_gesture = 0; ///< 0 outside one
    int m_gestureCount = 0;
};

} // namespace tracklens::gui
