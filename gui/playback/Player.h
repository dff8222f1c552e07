#pragma once

#include "engine/analysis/playback/Playback.h"
#include "gui/analysis/Job.h"
#include "gui/state/SceneState.h"
#include "render/Camera.h"

#include <QTimer>
#include <QVariantAnimation>

namespace tracklens {

class ViewArea;

enum class PlayedPart : std::uint8_t { Event, Region, Selection };

/// Plays the steps of the snapshot in the window's views. While it is closed it holds nothing and hears nothing.
class Player : public QObject {
    Q_OBJECT

public:
    /// It belongs to `views`.
    Player(SceneState& scene, ViewArea& views);

    SceneState& scene() const { return m_scene; }
    ViewArea& views() const { return m_views; }

    /// Starts with the selected track or particle, else with the region if that is on, else with the whole event.
    void open();
    /// Gives the views and their cameras back as they were.
    void close();
    bool isOpen() const { return m_open != nullptr; }

    PlayedPart part() const { return m_part; }
    bool canPlay(PlayedPart part) const;
    /// Does nothing unless canPlay(part).
    void setPart(PlayedPart part);

    /// Always those of the current snapshot; null while there are none, and status() then says why.
    const std::shared_ptr<const Playback>& playback() const { return m_playback; }
    const PlaybackStep* step() const { return m_playback ? &m_playback->steps[m_position] : nullptr; }
    QString status() const;
    bool isBusy() const { return m_job.isBusy() || m_motion.state() == QAbstractAnimation::Running; }

    int position() const { return m_position; }
    int count() const { return m_playback ? static_cast<int>(m_playback->steps.size()) : 0; }
    /// These three pause.
    void goTo(int position);
    void goTo(Chapter chapter);
    void stepBy(int steps);

    bool isPlaying() const { return m_playing; }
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
    void advance();

    SceneState& m_scene;
    AppState& m_state;
    ViewArea& m_views;
    std::unique_ptr<QObject> m_open; ///< owns the connections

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
    bool m_playing = false;
    double m_speed = 1;
    bool m_directs = true;

    unsigned m_directedViews = 0;
    std::array<Camera, allViews.size()> m_directed;
    std::array<std::optional<Camera>, allViews.size()> m_movingFrom;

    QVariantAnimation m_motion;
    QTimer m_dwell;
    Job m_job{Job::Pace::Prompt};
};

} // namespace tracklens
