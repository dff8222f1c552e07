#pragma once

#include "engine/simulation/GeneratorSettings.h"
#include "gui/model/AppState.h"

namespace tracklens::gui {

/// The generator's settings. Each change makes an event off the GUI thread, and hands it to the application's state.
class GeneratorState : public QObject {
    Q_OBJECT

public:
    explicit GeneratorState(AppState& state);

    AppState& state() const { return m_state; }
    const GeneratorSettings& settings() const { return m_settings; }
    /// That of the event that is open, unless another was just asked for.
    const std::shared_ptr<const Detector>& detector() const { return m_detector; }

    /// While one event is made or reconstructed the next waits, so that a drag shows a run of them.
    void change(const GeneratorSettings& settings);
    void changeDetector(std::shared_ptr<const Detector> detector);
    /// Makes the event at once, and shows it with these cuts and in their field.
    void generateWith(const GeneratorSettings& settings, std::shared_ptr<const Detector> detector, const Cuts& cuts,
                      const std::function<void()>& whenShown);
    /// Makes no event, and drops any that is on its way.
    void reset(const GeneratorSettings& settings);

    bool isBusy() const { return m_isWanted || m_job.isBusy(); }

signals:
    void changed();
    /// Anyone may emit it, to have a setting's row shown.
    void settingWanted(const QString& key);

private:
    void startIfIdle();
    void start(const Settings& conditions, const std::optional<Cuts>& cuts = {},
               const std::function<void()>& whenShown = {});
    void followEvent();

    AppState& m_state;
    GeneratorSettings m_settings;
    std::shared_ptr<const Detector> m_detector;
    std::weak_ptr<const Event> m_followed;
    bool m_isWanted = false;
    Pending m_pending{m_state.tasks(), Need::Picture, [this] { return m_isWanted; }};
    Job m_job{m_state.tasks(), Need::Picture};
};

} // namespace tracklens::gui
