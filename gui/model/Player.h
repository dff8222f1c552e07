#pragma once

#include "engine/analysis/playback/Playback.h"
#include "gui/model/ViewState.h"

#include <QVariantAnimation>

namespace tracklens::gui {

enum class PlayedPart : std::uint8_t { Event, Region, Selection };

/// Plays the steps of the snapshot in the views. While it is closed it holds nothing.
class Player : public QObject {
    Q_OBJECT

public:
    /// What the user asked for. It plays on while the steps are made anew.
    enum class Mode : std::uint8_t { Closed, Paused, Playing };
    /// How far the steps of the current snapshot are.
    enum class Steps : std::uint8_t { NoEvent, Preparing, Ready, Failed, NoResult };

    Player(SceneState& scene, ViewState& views);

    /// Starts with the selected track or particle, else with the region if that is on, else with the whole event.
    void open();
    /// Gives the views and their cameras back as they were.
    void close();
    bool isOpen() const { return m_mode != Mode::Closed; }

    PlayedPart part() const { return m_part; }
    bool canPlay(PlayedPart part) const;
    /// Does nothing unless canPlay(part).
    void setPart(PlayedPart part);

    /// Always those of the current snapshot; null while there are none, and status() then says why.
    const std::shared_ptr<const Playback>& playback() const { return m_playback; }
    const PlaybackStep* step() const { return m_playback ? &m_playback->steps[m_position] : nullptr; }
    Steps steps() const;
    QString status() const;
    bool isBusy() const { return m_job.isBusy() || m_motion.state() == QAbstractAnimation::Running; }

    int position() const { return m_position; }
    int count() const { return m_playback ? static_cast<int>(m_playback->steps.size()) : 0; }
    /// These three pause.
    void goTo(int position);
    void goTo(Chapter chapter);
    void stepBy(int steps);

    bool isPlaying() const { return m_mode == Mode::Playing; }
    void setPlaying(bool playing);
    double speed() const { return m_speed; }
    void setSpeed(double speed) { m_speed = speed; }
    /// Whether each step chooses the views and moves their cameras.
    bool directs() const { return m_directs; }
    void setDirects(bool directs);

    /// Long enough to read the sentence, at speed 1.
    static double secondsFor(const PlaybackStep& step);
    static constexpr double motionSeconds = 0.6;

signals:
    void changed();

private:
    void refresh();
    void followSnapshot();
    void followSelection();
    void rebuild();
    void adopt(std::shared_ptr<const Playback> playback);
    void show(int position, bool withMotion);
    void direct(bool withMotion);
    void move(double progress);
    void startDwell();
    void advance();

    SceneState& m_scene;
    AppState& m_state;
    ViewState& m_views;
    Mode m_mode = Mode::Closed;

    PlayedPart m_part = PlayedPart::Event;
    std::vector<Index> m_subject;
    Index m_probe = noIndex;
    Region m_region;
    std::vector<Anchor> m_anchors;
    std::shared_ptr<const Event> m_event;   ///< the one that the subject and the probe are of
    std::shared_ptr<const Result> m_source; ///< what the steps are, or are being, made from
    std::shared_ptr<const Playback> m_playback;
    QString m_failure;

    int m_position = 0;
    Chapter m_chapter = Chapter::Hits; ///< with the next, the place to come back to in other steps
    int m_placeInChapter = 0;
    double m_progress = 1;
    double m_speed = 1;
    bool m_directs = true;

    unsigned m_directedViews = 0;
    std::array<Camera, allViews.size()> m_directed;
    std::array<std::optional<Camera>, allViews.size()> m_movingFrom;

    QVariantAnimation m_motion;
    Pending m_moving{m_state.tasks(), Need::Picture, [this] { return isBusy(); }};
    Delay m_dwell{m_state.tasks(), Need::Nothing, 0, [this] { advance(); }};
    Job m_job{m_state.tasks(), Need::Picture};
};

} // namespace tracklens::gui
