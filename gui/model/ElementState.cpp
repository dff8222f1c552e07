#include "gui/model/ElementState.h"

#include "engine/analysis/explain/Change.h"

namespace tracklens::gui {
namespace {

std::size_t elementCount(ParameterShape shape, const Detector& detector) {
    return shape == ParameterShape::PerPair    ? detector.pairs.size()
           : shape == ParameterShape::PerLayer ? detector.layers.size()
                                               : 0;
}

} // namespace

ElementState::ElementState(AppState& state, SessionState& session) : m_state(state) {
    connect(&state.events(), &EventState::changed, this, [this] {
        if (std::exchange(m_detector, m_state.currentEvent()->detector) == m_state.currentEvent()->detector)
            return;
        m_pair = m_layer = 0;
        m_shown.reset();
        emit changed();
    });
    connect(&state.selection(), &SelectionState::chosen, this, &ElementState::stopShowing);
    connect(&session, &SessionState::capturing, this,
            [this](Session& stored) { stored.layout["mirrorsTied"] = m_tiesMirrors; });
    connect(&session, &SessionState::restoring, this, [this](const Session& stored) {
        stopShowing();
        setTiesMirrors(stored.layout["mirrorsTied"].toBool(true));
    });
}

Index ElementState::chosen(ParameterShape shape) const {
    const std::size_t count = m_state.currentEvent() ? elementCount(shape, *m_state.currentEvent()->detector) : 0;
    const Index element = shape == ParameterShape::PerPair ? m_pair : m_layer;
    return count == 0 ? noIndex : element < count ? element : 0;
}

void ElementState::choose(ParameterShape shape, Index element) {
    (shape == ParameterShape::PerPair ? m_pair : m_layer) = element;
    m_shown = shape;
    emit changed();
    emit wanted(shape);
}

bool ElementState::choose(const std::string& name) {
    const Detector& detector = *m_state.currentEvent()->detector;
    for (const ParameterShape shape : {ParameterShape::PerPair, ParameterShape::PerLayer}) {
        for (Index element = 0; element < elementCount(shape, detector); ++element) {
            if (elementName(shape, detector, element) != name)
                continue;
            choose(shape, element);
            return true;
        }
    }
    return false;
}

void ElementState::stopShowing() {
    if (std::exchange(m_shown, {}))
        emit changed();
}

void ElementState::setTiesMirrors(bool ties) {
    if (std::exchange(m_tiesMirrors, ties) != ties)
        emit changed();
}

Index ElementState::tiedTo(ParameterShape shape) const {
    const Index element = chosen(shape);
    if (!m_tiesMirrors || element == noIndex)
        return noIndex;
    const Index mirror = mirrorElement(shape, *m_state.currentEvent()->detector, element);
    return mirror == element ? noIndex : mirror;
}

void ElementState::change(const ParameterSpec& spec, Index element, double value) {
    if (element == noIndex)
        return m_state.cuts().changeParameter(spec, {value});
    Settings settings = m_state.settings();
    setElement(settings.parameters, *m_state.currentEvent()->detector, spec, element, value, m_tiesMirrors);
    m_state.cuts().changeSettings(settings, toQString(keyOf(spec.key, element)));
}

void ElementState::reset(const ParameterSpec& spec) {
    const Detector& detector = *m_state.currentEvent()->detector;
    const Parameters& preset = m_state.cuts().values().preset;
    const Index element = chosen(spec.shape);
    if (element == noIndex)
        return m_state.cuts().changeParameter(spec, spec.get(preset));
    Settings settings = m_state.settings();
    setElement(settings.parameters, detector, spec, element, spec.get(preset)[element], false);
    if (const Index mirror = mirrorElement(spec.shape, detector, element); m_tiesMirrors && mirror != noIndex) {
        const ParameterSpec& other = mirrorCut(spec, detector, element);
        setElement(settings.parameters, detector, other, mirror, other.get(preset)[mirror], false);
    }
    m_state.cuts().changeSettings(settings, toQString(keyOf(spec.key, element)));
}

} // namespace tracklens::gui
