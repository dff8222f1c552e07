#include "gui/widgets/MendButton.h"

#include "gui/model/ConditionText.h"
#include "gui/model/Text.h"

namespace tracklens::gui {
namespace {

void mendCuts(AppState& state, const Mend& mend) {
    state.attempt([&] {
        // The question comes first: another event, with other cuts, may arrive while it is open.
        if (!mend.preset.empty() && !state.cuts().mayReplace())
            return;
        const Cuts cuts = mended(state.cuts().values(), mend, *state.currentEvent()->detector);
        state.cuts().change(cuts, toQString(mend.text()));
    });
}

} // namespace

MendButton::MendButton(AppState& state, QWidget* parent) : QPushButton(parent), m_state(state) {
    hide();
    connect(this, &QPushButton::clicked, this, &MendButton::apply);
    // Until a survey ends, the findings are those of the last.
    connect(&state.conditions(), &ConditionState::surveyChanged, this,
            [this] { setEnabled(!m_state.conditions().isSurveying()); });
}

void MendButton::setMend(const Mend& mend) {
    m_mend = mend;
    setVisible(!mend.empty());
    if (mend.empty())
        return;
    setText(mendText(mend).replace("&", "&&"));
    setToolTip(plainToolTip("As " + toQString(mend.text()) + " on the command line. " +
                            (readsAgain() ? "The files are read again, and not changed." : "Undo takes it back.")));
}

bool MendButton::readsAgain() const {
    // A derived detector's windows follow from its field.
    return !m_mend.detector.empty() || !m_mend.columns.empty() ||
           (m_mend.fieldTesla && m_state.conditions().survey().provenance.detectorIsDerived &&
            !m_state.events().isTemporary());
}

void MendButton::apply() {
    const Mend mend = m_mend; // the findings may change while a question is open
    if (!readsAgain())
        return mendCuts(m_state, mend);
    ReadOptions reading = m_state.events().reading();
    if (!mend.detector.empty())
        reading.detector = mend.detector;
    if (mend.fieldTesla)
        reading.fieldTesla = mend.fieldTesla;
    reading.columns.insert(reading.columns.end(), mend.columns.begin(), mend.columns.end());
    m_state.open({.inputs = m_state.events().inputs(),
                  .eventName = m_state.events().sources()[m_state.events().index()].name,
                  .reading = reading,
                  .whenShown = [&state = m_state, mend] { mendCuts(state, mend); }});
}

} // namespace tracklens::gui
