#include "engine/config/ParameterAccess.h"
#include "engine/config/SelectorLayout.h"
#include "engine/io/PresetFile.h"
#include "engine/io/cmssw/CmsswFile.h"
#include "gui/model/AppState.h"

namespace tracklens::gui {

class CutState::Change : public QUndoCommand {
public:
    Change(CutState& owner, Cuts after, const QString& description)
        : QUndoCommand(description), m_owner(owner), m_before(owner.m_cuts), m_after(std::move(after)),
          m_gesture(owner.m_gesture), m_sample(owner.m_sample) {}

    void undo() override { apply(m_before); }
    void redo() override { apply(m_after); }
    int id() const override { return m_gesture == 0 ? -1 : m_gesture; }

    bool mergeWith(const QUndoCommand* next) override {
        m_after = static_cast<const Change*>(next)->m_after;
        setObsolete(m_after == m_before);
        return true;
    }

private:
    /// One sample must not get the measured beam spot of another.
    void apply(const Cuts& cuts) {
        AppState& state = m_owner.m_state;
        state.applyCuts(m_sample == m_owner.m_sample ? state.conditions().afterShifts(cuts)
                                                     : settled(cuts, state.conditions().survey()));
    }

    CutState& m_owner;
    Cuts m_before;
    Cuts m_after;
    int m_gesture;
    int m_sample;
};

CutState::CutState(AppState& state) : m_state(state) {
    UnsavedWork& unsaved = state.unsaved();
    const Settings& now = m_cuts.settings;
    unsaved.watch(WorkPart::Cuts, [&] { return valueIf(now.parameters != m_cuts.preset, now.parameters); });
    unsaved.watch(WorkPart::BeamSpot, [&] { return valueIf(m_cuts.beamSpotSource == Source::Given, now.beamSpot); });
    unsaved.watch(WorkPart::Field, [&] { return valueIf(m_cuts.fieldSource == Source::Given, now.field); });
    unsaved.watch(WorkPart::Masks, [this] { return valueIf(!m_cuts.masks.empty(), m_cuts.masks); });
    connect(this, &CutState::changed, &unsaved, &UnsavedWork::changed);
    connect(&state.events(), &EventState::changed, this, &CutState::followDetector);
}

/// A release that was chosen stays, unless the detector is of another phase.
void CutState::followDetector() {
    const std::shared_ptr<const Detector> before = std::exchange(m_detector, m_state.currentEvent()->detector);
    if (before == m_detector)
        return;
    const CmsswRelease usual = usualCmsswRelease(*m_detector);
    const CmsswRelease usualBefore = before ? usualCmsswRelease(*before) : releaseOf(CmsswStyle::Flat);
    restoreCmssw(usual == usualBefore ? m_release : usual, m_keepsToCmssw);
}

void CutState::endGesture() {
    m_gesture = 0;
    m_state.run().finishPreviews();
    m_state.conditions().check();
}

void CutState::change(const Cuts& cuts, const QString& description) {
    if (m_state.currentEvent() && cuts != m_cuts)
        m_undoStack.push(new Change(*this, cuts, description));
}

void CutState::changeSettings(const Settings& settings, const QString& description) {
    Cuts cuts = m_cuts;
    cuts.settings = settings;
    if (settings.field != m_cuts.settings.field)
        cuts.fieldSource = Source::Given;
    if (settings.beamSpot != m_cuts.settings.beamSpot)
        cuts.beamSpotSource = Source::Given;
    change(cuts, description);
}

void CutState::changeParameter(const ParameterSpec& spec, const ParameterValue& value) {
    Settings settings = m_cuts.settings;
    setParameter(settings.parameters, spec, value);
    if (settings.parameters.selector.use && settings.parameters.selector.weights.empty()) {
        emit selectorWanted();
        throw Error("These cuts have no selector yet. The Selector tab trains one, or loads a preset that has one.");
    }
    if (settings.parameters.selector.use)
        checkSelector(settings.parameters.selector);
    changeSettings(settings, toQString(spec.key));
}

void CutState::usePreset(const QString& nameOrFile) {
    if (const auto& event = m_state.currentEvent())
        change(limitedToCmssw(withPreset(m_cuts, nameOrFile.toStdString(), *event->detector)), "preset");
}

bool CutState::isForCms() const {
    return m_detector && (m_detector->name == "cms-phase1" || m_detector->name == "cms-phase2");
}

bool CutState::lacksInCmssw(const ParameterSpec& spec) const {
    if (isForCms() && !m_lacking.contains(&spec))
        m_lacking[&spec] = !hasCmsswCounterpart(spec, *m_detector, m_release);
    return isForCms() && m_lacking[&spec];
}

Cuts CutState::limitedToCmssw(Cuts cuts) const {
    if (keepsToCmssw())
        cuts.settings.parameters = asInCmssw(cuts.settings.parameters, *m_detector, m_release);
    return cuts;
}

void CutState::restoreCmssw(CmsswRelease release, bool keeps) {
    m_release = release;
    m_keepsToCmssw = keeps;
    m_lacking.clear();
    emit cmsswChanged();
}

void CutState::setCmsswRelease(CmsswRelease release) {
    restoreCmssw(release, m_keepsToCmssw);
    setKeepsToCmssw(m_keepsToCmssw);
}

void CutState::setKeepsToCmssw(bool keeps) {
    restoreCmssw(m_release, keeps);
    m_state.attempt([this] { change(limitedToCmssw(m_cuts), "keeping to CMSSW"); });
}

void CutState::changeMasks(const std::vector<Mask>& masks, const QString& description) {
    if (!m_state.currentEvent())
        return;
    validate(masks, *m_state.currentEvent()->detector);
    Cuts cuts = m_cuts;
    cuts.masks = masks;
    change(cuts, description);
}

void CutState::savePresetAs(const QString& file) {
    savePreset(toPath(file), m_cuts.settings.parameters, *m_state.currentEvent()->detector);
    m_cuts.presetName = file;
    m_cuts.preset = m_cuts.settings.parameters;
    m_state.conditions().check();
    emit changed();
}

} // namespace tracklens::gui
