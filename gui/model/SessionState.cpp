#include "gui/model/SessionState.h"

namespace tracklens::gui {

SessionState::SessionState(SceneState& scene, ViewState& views, GeneratorState& generator)
    : m_state(scene.state()), m_scene(scene), m_views(views), m_generator(generator) {
    m_state.mayReplace = [this](const Loaded& next) { return mayReplace(next); };
    m_state.cuts().mayReplace = [this] { return m_suspended || mayDiscard(workParts({WorkPart::Cuts})); };
}

Session SessionState::capture() {
    const EventState& events = m_state.events();
    Session session{.scene = m_scene.options(),
                    .framing = m_views.ownFraming(),
                    .generator = m_generator.settings(),
                    .isTruthHidden = events.isTruthHidden()};
    if (events.current()) {
        session.inputs = events.inputs();
        session.eventName = events.sources()[events.index()].name;
        session.reading = events.reading();
        session.cuts = storeCuts(m_state.cuts().values());
        session.loaded = Loaded{events.open(), m_state.cuts().values(), m_state.conditions().surveyed()};
        session.unsaved = m_state.unsaved().parts();
    }
    if (m_state.snapshot().event == events.current())
        session.selection = m_state.selection().anchors();
    emit capturing(session);
    return session;
}

void SessionState::restore(const Session& session) {
    m_scene.setOptions(session.scene);
    m_views.setOwnFraming(session.framing);
    emit restoring(session);
    m_state.unsaved().markSaved(~session.unsaved);
    m_state.unsaved().markUnsaved(session.unsaved);
}

void SessionState::open(const Session& session, const std::string& origin, const std::function<void()>& whenShown) {
    const auto own = std::make_shared<Cuts>();
    const auto cuts = [own, origin, stored = session.cuts, isSaved = session.unsaved.none()](const Event& event) {
        try {
            Cuts first = *own = restoreCuts(stored, *event.detector);
            first.settings.parameters = isSaved ? first.settings.parameters : first.preset;
            return first;
        } catch (const Error& error) {
            throw Error(origin + ": " + error.what());
        }
    };
    m_state.open({session.inputs, session.eventName, session.reading, cuts, [=, this] {
                      if (session.unsaved.any())
                          m_state.cuts().change(*own, "restored cuts");
                      restore(session);
                      m_state.selection().setAnchors(session.selection);
                      whenShown();
                  }});
}

void SessionState::suspend() {
    if (m_suspended)
        return;
    m_suspended = capture();
    m_state.conditions().setQuiet(true);
    emit suspended();
}

void SessionState::resume() {
    if (!m_suspended)
        return;
    Session own = *m_suspended;
    m_state.setTruthHidden(own.isTruthHidden);
    if (own.loaded) {
        own.loaded->whenShown = [this, anchors = own.selection] { m_state.selection().setAnchors(anchors); };
        m_state.adopt(*own.loaded);
    }
    m_suspended.reset();
    m_state.conditions().setQuiet(false);
    m_generator.reset(own.generator);
    restore(own);
    if (!own.loaded)
        m_views.resetCameras();
    emit resumed();
}

WorkParts SessionState::wouldLose(WorkParts parts) {
    return parts & (m_suspended              ? m_suspended->unsaved
                    : m_state.currentEvent() ? m_state.unsaved().parts()
                                             : WorkParts());
}

bool SessionState::mayReplace(const Loaded& next) {
    if (m_suspended && !next.events.isOpenedByUser)
        return true;
    // A session replaces everything. The truth selection alone suits any detector.
    const auto own = !m_suspended          ? m_state.currentEvent()
                     : m_suspended->loaded ? m_suspended->loaded->events.whole
                                           : nullptr;
    const bool isOtherDetector = own && own->detector != next.events.whole->detector;
    if (!mayDiscard(next.cuts ? allWork : isOtherDetector ? ~workParts({WorkPart::TruthSelection}) : WorkParts()))
        return false;
    if (m_suspended) {
        resume();
        m_views.forgetCameras();
    }
    return true;
}

} // namespace tracklens::gui
