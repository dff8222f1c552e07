#include "gui/conditions/MendButton.h"

#include "gui/Text.h"
#include "gui/conditions/Wording.h"

namespace tracklens {
namespace {

void mendCuts(AppState& state, const Mend& mend) {
    try {
        const Cuts cuts = mended(state.cuts(), mend, *state.currentEvent()->detector);
        if (mend.preset.empty() || state.mayDiscard(workParts({WorkPart::Cuts})))
            state.changeCuts(cuts, toQString(mend.text()));
    } catch (const Error& error) {
        emit state.failed(toQString(error.what()));
    }
}

} // namespace

MendButton::MendButton(AppState& state, QWidget* parent) : QPushButton(parent), m_state(state) {
    hide();
    connect(this, &QPushButton::clicked, this, &MendButton::apply);
    // Until a survey ends, the findings are those of the last.
    connect(&state, &AppState::surveyChanged, this, [this] { setEnabled(!m_state.isSurveying()); });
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
           (m_mend.fieldTesla && m_state.survey().provenance.detectorIsDerived && !m_state.isEventTemporary());
}

void MendButton::apply() {
    const Mend mend = m_mend; // the findings may change while a question is open
    if (!readsAgain())
        return mendCuts(m_state, mend);
    ReadOptions reading = m_state.options().reading;
    if (!mend.detector.empty())
        reading.detector = mend.detector;
    if (mend.fieldTesla)
        reading.fieldTesla = mend.fieldTesla;
    reading.columns.insert(reading.columns.end(), mend.columns.begin(), mend.columns.end());
    m_state.open({.inputs = m_state.inputs(),
                  .eventName = m_state.sources()[m_state.eventIndex()].name,
                  .reading = reading,
                  .whenShown = [&state = m_state, mend] { mendCuts(state, mend); }});
}

} // namespace tracklens
