#include "gui/model/Player.h"

#include "render/playback/StepScene.h"

namespace tracklens::gui {
namespace {

/// Up to this many cells the steps are made at once, so that the picture does not blink while a cut is dragged.
constexpr std::size_t mostCellsAtOnce = 300'000;

ObjectRef onlySelected(const AppState& state) {
    const std::vector<ObjectRef>& objects = state.selection().objects();
    return objects.size() == 1 ? objects.front() : ObjectRef();
}

std::vector<Index> selectedSubject(const AppState& state) {
    const ObjectRef object = onlySelected(state);
    const bool suits = object.kind == ObjectKind::Track || object.kind == ObjectKind::Particle;
    return suits ? hitsOf(state.snapshot(), object) : std::vector<Index>();
}

/// Null while the snapshot is out of date for good.
std::shared_ptr<const Result> playableResult(const AppState& state) {
    return state.activity() == Activity::Stopped ? nullptr : state.snapshot().result;
}

/// Masks and hidden truth make another event of the same hits.
bool haveSameHits(const Event* a, const Event* b) {
    return a == b || (a && b && std::ranges::equal(a->hits, b->hits, {}, &Hit::position, &Hit::position));
}

} // namespace

Player::Player(SceneState& scene, ViewState& views) : m_scene(scene), m_state(scene.state()), m_views(views) {
    m_motion.setStartValue(0.0);
    m_motion.setEndValue(1.0);
    m_motion.setEasingCurve(QEasingCurve::InOutQuad);
    connect(&m_motion, &QVariantAnimation::valueChanged, this, [this](const QVariant& value) {
        if (m_motion.state() == QAbstractAnimation::Running)
            move(value.toDouble());
    });
    const auto whileOpen = [this](const auto& sender, auto signal, const std::function<void()>& act) {
        connect(&sender, signal, this, [this, act] { isOpen() ? act() : void(); });
    };
    whileOpen(m_state.run(), &RunState::snapshotChanged, [this] { refresh(); });
    whileOpen(m_state, &AppState::activityChanged, [this] {
        if ((m_state.activity() == Activity::Stopped) != (m_source == nullptr))
            refresh();
    });
    whileOpen(m_state.selection(), &SelectionState::changed, [this] { followSelection(); });
    whileOpen(m_scene, &SceneState::optionsChanged, [this] {
        if (m_part == PlayedPart::Region && m_region != m_scene.options().region)
            setPart(canPlay(PlayedPart::Region) ? PlayedPart::Region : PlayedPart::Event);
        else
            refresh();
    });
}

double Player::secondsFor(const PlaybackStep& step) {
    constexpr double lettersPerSecond = 40;
    return 1.5 + static_cast<double>(step.sentence.size()) / lettersPerSecond;
}

void Player::open() {
    if (isOpen())
        return;
    m_mode = Mode::Paused;
    m_views.lend();
    m_event = m_state.snapshot().event;
    m_directedViews = 0;
    m_anchors = m_state.selection().anchors();
    m_chapter = Chapter::Hits;
    m_placeInChapter = 0;
    setPart(canPlay(PlayedPart::Selection) ? PlayedPart::Selection
            : canPlay(PlayedPart::Region)  ? PlayedPart::Region
                                           : PlayedPart::Event);
    m_scene.setSubstitute([this](Scene& scene, const Snapshot&, const Palette& palette) {
        followSnapshot();
        if (const PlaybackStep* current = step())
            addStep(scene, *m_playback, *current, palette, m_progress);
    });
}

void Player::close() {
    if (!isOpen())
        return;
    m_mode = Mode::Closed;
    m_job.cancel();
    m_motion.stop();
    m_dwell.stop();
    m_playback.reset();
    m_source.reset();
    m_event.reset();
    m_subject.clear();
    m_scene.setSubstitute({});
    m_views.takeBack();
    emit changed();
}

bool Player::canPlay(PlayedPart part) const {
    if (part == PlayedPart::Region)
        return m_scene.options().region.enabled;
    return part == PlayedPart::Event || !m_subject.empty() || !selectedSubject(m_state).empty();
}

void Player::setPart(PlayedPart part) {
    if (!isOpen() || !canPlay(part))
        return;
    m_part = part;
    if (std::vector<Index> selected = selectedSubject(m_state); !selected.empty())
        m_subject = std::move(selected);
    m_region = m_scene.options().region;
    m_probe = onlySelected(m_state).kind == ObjectKind::Hit && part != PlayedPart::Selection
                  ? onlySelected(m_state).index
                  : noIndex;
    rebuild();
    refresh();
}

void Player::followSelection() {
    // The anchors change only when the user chooses, not when a selection follows its hits through new cuts.
    if (std::exchange(m_anchors, m_state.selection().anchors()) != m_state.selection().anchors()) {
        const ObjectRef object = onlySelected(m_state);
        if (m_part == PlayedPart::Selection && !selectedSubject(m_state).empty())
            return setPart(m_part);
        if (object.kind == ObjectKind::Hit && m_chapter <= Chapter::Window) {
            m_probe = object.index;
            m_chapter = Chapter::Window;
            m_placeInChapter = 0;
            rebuild();
            return refresh();
        }
    }
    emit changed();
}

void Player::refresh() {
    followSnapshot();
    m_motion.stop();
    direct(false);
    m_scene.rebuildScene();
    emit changed();
}

void Player::followSnapshot() {
    const Snapshot& snapshot = m_state.snapshot();
    if (!haveSameHits(std::exchange(m_event, snapshot.event).get(), snapshot.event.get())) {
        m_subject.clear();
        m_probe = noIndex;
        m_part = m_part == PlayedPart::Selection ? PlayedPart::Event : m_part;
    }
    if (m_source != playableResult(m_state))
        rebuild();
}

void Player::rebuild() {
    const Snapshot& snapshot = m_state.snapshot();
    m_job.cancel();
    m_playback.reset();
    m_failure.clear();
    m_source = playableResult(m_state);
    if (!m_source || !m_source->graph)
        return;
    PlaybackScope scope{.probe = m_probe};
    if (m_part == PlayedPart::Selection)
        scope.subject = m_subject;
    else if (m_part == PlayedPart::Region)
        scope.region = [region = m_region](double eta, double phi) { return region.contains(eta, phi); };
    const auto make = [snapshot, scope](const std::stop_token& stop) {
        return makePlayback(snapshot.event, snapshot.settings, snapshot.result, scope, stop);
    };
    if (snapshot.graph().cells.size() <= mostCellsAtOnce) {
        try {
            adopt(make({}));
        } catch (const std::exception& error) {
            m_failure = QString::fromUtf8(error.what());
        }
        return;
    }
    m_job.start(
        [this, make](const std::stop_token& stop) {
            return [this, playback = make(stop)] {
                adopt(playback);
                refresh();
            };
        },
        [this](const QString& message) {
            m_failure = message;
            emit changed();
        });
}

void Player::adopt(std::shared_ptr<const Playback> playback) {
    m_playback = std::move(playback);
    m_probe = m_playback->probe; // so that the close-ups stay put while a cut is dragged
    const auto& steps = m_playback->steps;
    const auto chapter = std::ranges::equal_range(steps, m_chapter, {}, &PlaybackStep::chapter);
    const auto place = std::clamp<std::ptrdiff_t>(std::ssize(chapter) - 1, 0, m_placeInChapter);
    m_position = static_cast<int>(chapter.begin() - steps.begin() + place);
    m_progress = 1;
}

Player::Steps Player::steps() const {
    if (m_playback)
        return Steps::Ready;
    if (m_job.isBusy() || m_state.isBusy())
        return Steps::Preparing;
    return !m_failure.isEmpty() ? Steps::Failed : m_state.currentEvent() ? Steps::NoResult : Steps::NoEvent;
}

QString Player::status() const {
    const std::array<QString, 5> texts{"No event is open.", "The steps are being prepared…", "", m_failure,
                                       "The reconstruction did not finish, so there are no steps to show."};
    return texts[static_cast<std::size_t>(steps())];
}

void Player::goTo(int position) {
    setPlaying(false);
    show(position, false);
}

void Player::goTo(Chapter chapter) {
    setPlaying(false);
    m_chapter = chapter;
    m_placeInChapter = 0;
    if (m_playback) {
        adopt(m_playback);
        refresh();
    }
}

void Player::stepBy(int steps) {
    setPlaying(false);
    if (m_position + steps >= 0 && m_position + steps < count())
        show(m_position + steps, steps > 0);
}

void Player::show(int position, bool withMotion) {
    if (!m_playback)
        return;
    const auto& steps = m_playback->steps;
    m_position = std::clamp(position, 0, count() - 1);
    m_chapter = step()->chapter;
    m_placeInChapter =
        m_position - static_cast<int>(std::ranges::find(steps, m_chapter, &PlaybackStep::chapter) - steps.begin());
    m_motion.stop();
    m_progress = withMotion ? 0 : 1;
    m_scene.rebuildScene();
    direct(withMotion);
    if (withMotion) {
        m_motion.setDuration(static_cast<int>(1000 * motionSeconds / std::max(m_speed, 1.0)));
        m_motion.start();
    }
    emit changed();
}

void Player::direct(bool withMotion) {
    const auto interrupted = std::exchange(m_movingFrom, {});
    if (!m_directs || !m_playback)
        return;
    const unsigned shown = m_views.shownViews();
    for (const ViewKind kind : allViews) {
        const auto slot = static_cast<std::size_t>(kind);
        const Projection projection{kind, m_scene.options().fisheye, m_scene.extent()};
        const Camera camera = stepCamera(*m_playback, *step(), projection, m_views.camera(kind));
        // What the user has zoomed or moved stays, until a step looks at something else.
        const Camera before = std::exchange(m_directed[slot], camera);
        if (m_directedViews != 0 && !interrupted[slot] && before.target == camera.target &&
            before.halfWidth == camera.halfWidth)
            continue;
        if (withMotion && (shown & bit(kind)))
            m_movingFrom[slot] = m_views.camera(kind);
        else
            m_views.setCamera(kind, camera);
    }
    if (std::exchange(m_directedViews, viewsOf(*step())) != viewsOf(*step()))
        m_views.setShownViews(m_directedViews);
}

void Player::move(double progress) {
    m_progress = progress;
    m_scene.rebuildScene();
    for (std::size_t slot = 0; slot < allViews.size(); ++slot) {
        if (m_movingFrom[slot])
            m_views.setCamera(allViews[slot], cameraBetween(*m_movingFrom[slot], m_directed[slot], progress));
    }
    if (progress == 1)
        m_movingFrom = {};
}

void Player::setDirects(bool directs) {
    m_directs = directs;
    if (directs)
        m_directedViews = 0;
    if (isOpen())
        refresh();
}

void Player::setPlaying(bool playing) {
    playing = playing && m_playback;
    if (playing == isPlaying())
        return;
    m_mode = playing ? Mode::Playing : Mode::Paused;
    m_dwell.stop();
    if (playing) {
        show(m_position + 1 < count() ? m_position + 1 : 0, true);
        startDwell();
    }
    emit changed();
}

void Player::startDwell() {
    m_dwell.start(static_cast<int>(1000 * secondsFor(*step()) / m_speed));
}

void Player::advance() {
    constexpr int retryMilliseconds = 50;
    if (!m_playback && !m_job.isBusy())
        return setPlaying(false);
    if (!m_state.tasks().isIdle())
        return m_dwell.start(retryMilliseconds);
    if (m_position + 1 < count())
        show(m_position + 1, true);
    if (m_position + 1 < count())
        startDwell();
    else
        setPlaying(false);
}

} // namespace tracklens::gui
