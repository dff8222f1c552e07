#include "gui/model/AppState.h"

namespace tracklens::gui {
namespace {

std::vector<Mask> shiftsAmong(std::vector<Mask> masks) {
    std::erase_if(masks, [](const Mask& mask) { return mask.kind != MaskKind::Shift; });
    return masks;
}

} // namespace

ConditionState::ConditionState(AppState& state) : m_state(state), m_job(state.tasks(), Need::Picture, Pace::Yielding) {}

Conditions ConditionState::inUse() const {
    const Cuts& cuts = m_state.cuts().values();
    const Provenance& read = m_state.currentEvent()->provenance;
    return {{cuts.settings.field, cuts.fieldSource},
            {cuts.settings.beamSpot, cuts.beamSpotSource},
            {read.cmPerUnit, read.unitSource}};
}

std::vector<std::string> ConditionState::notes() const {
    // A generated event is made under the conditions that are shown.
    return m_isQuiet || m_state.events().isTemporary() ? std::vector<std::string>() : notesOn(inUse(), survey());
}

void ConditionState::setQuiet(bool quiet) {
    m_isQuiet = quiet;
    check();
}

Cuts ConditionState::afterShifts(const Cuts& cuts) const {
    return m_followsShifts && m_surveyed.masks == cuts.masks ? settled(cuts, survey()) : cuts;
}

void ConditionState::followMasks() {
    const auto announce = [this] {
        check();
        emit surveyChanged();
    };
    m_job.cancel();
    if (const std::vector<Mask>& masks = m_state.cuts().masks(); m_surveyed.masks != masks) {
        m_job.start(
            [this, announce, masks, open = m_state.events().open()](const std::stop_token& stop) {
                const auto made = std::make_shared<const Survey>(surveySample(
                    *open.reader, open.sources, open.sources[open.index], withMasks(open.whole, masks), stop));
                return [this, announce, done = Surveyed{made, masks}] {
                    const std::optional<std::vector<Mask>> before = std::exchange(m_surveyed, done).masks;
                    m_followsShifts |= before && shiftsAmong(*before) != shiftsAmong(*done.masks);
                    if (const Cuts now = m_state.cuts().values(); afterShifts(now) != now)
                        m_state.applyCuts(afterShifts(now));
                    announce();
                };
            },
            [this, announce](const QString& problem) {
                announce();
                emit m_state.failed("The conditions could not be checked: " + problem);
            });
    }
    announce();
}

void ConditionState::check() {
    const Cuts& cuts = m_state.cuts().values();
    std::vector<Finding> findings;
    if (m_state.currentEvent() && !m_isQuiet)
        findings = isSurveying()
                       ? m_findings
                       : findingsOf(survey(), inUse(), cuts.settings.parameters, cuts.presetName.toStdString());
    std::erase_if(findings, [this](const Finding& finding) {
        using enum FindingKind;
        const FindingKind kind = finding.kind;
        return m_state.events().isTruthHidden() &&
               (kind == Field || kind == MomentumUnit || kind == VertexUnit || kind == Truth);
    });
    if (std::exchange(m_findings, findings) != findings)
        emit findingsChanged();
}

} // namespace tracklens::gui
