#pragma once

#include "engine/config/ParameterTable.h"
#include "engine/io/cmssw/CmsswRelease.h"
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
    void endGesture();
    bool isInGesture() const { return m_gesture != 0; }
    /// Each of the five is one step of undo, and starts a run. The last three throw Error and then change nothing.
    void change(const Cuts& cuts, const QString& description);
    /// A field or beam spot that changes counts as given.
    void changeSettings(const Settings& settings, const QString& description);
    void changeParameter(const ParameterSpec& spec, const ParameterValue& value);
    void usePreset(const QString& nameOrFile);
    void changeMasks(const std::vector<Mask>& masks, const QString& description);
    /// Throws Error.
    void savePresetAs(const QString& file);

    /// The release that marks and exports refer to.
    CmsswRelease cmsswRelease() const { return m_release; }
    void setCmsswRelease(CmsswRelease release);
    /// False for any detector but CMS's.
    bool lacksInCmssw(const ParameterSpec& spec) const;
    /// Whether the cuts panel and the tuner leave out those cuts.
    bool keepsToCmssw() const { return m_keepsToCmssw && isForCms(); }
    /// From then on the cuts, and those of a preset that is chosen, are made what CMSSW would apply.
    void setKeepsToCmssw(bool keeps);
    /// Sets both, and leaves the cuts as they are.
    void restoreCmssw(CmsswRelease release, bool keeps);
    bool isForCms() const;

    /// To be asked before a preset replaces the cuts; false keeps them.
    std::function<bool()> mayReplace = [] { return true; };

signals:
    void changed();
    void cmsswChanged();
    /// The user has asked for the learned score, and needs a selector. Anyone may emit this.
    void selectorWanted();

private:
    friend class AppState;
    class Change;

    void followDetector();
    Cuts limitedToCmssw(Cuts cuts) const;

    AppState& m_state;
    std::shared_ptr<const Detector> m_detector;
    CmsswRelease m_release = releaseOf(CmsswStyle::Flat);
    bool m_keepsToCmssw = false;
    mutable std::map<const ParameterSpec*, bool> m_lacking; ///< in that release
    Cuts m_cuts;
    QUndoStack m_undoStack;
    int m_sample = 0;  ///< counts the samples that were shown
    int m_gesture = 0; ///< 0 outside one
    int m_gestureCount = 0;
};

} // namespace tracklens::gui
