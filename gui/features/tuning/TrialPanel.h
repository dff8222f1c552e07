#pragma once

#include "engine/tuning/TrialRunner.h"
#include "gui/shell/Shell.h"

class QLabel;
class QProgressBar;
class QPushButton;
class QSpinBox;

namespace tracklens::gui {

/// What the Scan and Tuner tabs share: they run trials on the loaded events in the background, and apply one.
class TrialPanel : public QWidget {
public:
    bool isRunning() const { return m_job.isBusy(); }
    /// Whether there are results, and for the detector of the event that is open.
    bool hasResults() const;

protected:
    /// Runs something on the GUI thread, unless the work has been stopped by then.
    using Publish = std::function<void(std::function<void()>)>;
    /// Runs in the background, and may touch the panel only through Publish.
    using Work = std::function<void(const Testbed&, const std::stop_token&, const Publish&)>;

    TrialPanel(const QString& name, WorkPart part, Model& model, Shell& shell);

    /// Called when the events, the cuts or the work's state have changed.
    virtual void refresh() = 0;
    /// Called once the events are of another detector.
    virtual void reset(const Detector& detector) = 0;
    /// The start button's action; may throw Error.
    virtual void start() = 0;
    virtual QJsonObject saveResults() const = 0;
    /// Called after reset(); may throw Error.
    virtual void restore(const QJsonObject& stored, const Detector& detector) = 0;

    /// To be called whenever the results grow or are replaced.
    void resultsChanged(bool any = true);
    void markSaved();
    /// Stops the work, drops the results, and takes up the detector of the open event.
    void clear();
    void run(Work work);
    void stop();
    void showProgress(std::size_t done, std::size_t total, const QString& text);
    void apply(const Parameters& parameters, const QString& description);
    /// Why no work can start; else empty.
    QString obstacle() const;
    QSpinBox* makeSpinBox(const QString& name, int min, int max, int value, const QString& toolTip) const;
    QPushButton* makeButton(const QString& text, const QString& toolTip, std::function<void()> action);
    void showEvent(QShowEvent* event) override;

    Model& model() const { return m_model; }
    Shell& shell() const { return m_shell; }
    AppState& state() const { return m_model.state; }
    const TruthSelection& truthSelection() const { return m_model.analysis.selection(); }
    QPushButton* startButton() const { return m_start; }
    QProgressBar* progressBar() const { return m_progress; }
    QLabel* statusLabel() const { return m_status; }

private:
    /// Stops the work, and replaces the results; by none if `stored` is empty. Throws Error.
    void restoreResults(const QJsonObject& stored);
    void follow();

    Model& m_model;
    Shell& m_shell;
    WorkPart m_part;
    int m_revision = 0; ///< counts the changes of the results
    bool m_hasResults = false;
    std::shared_ptr<const Detector> m_detector;
    QPushButton* m_start;
    QProgressBar* m_progress;
    QLabel* m_status;
    Job m_job{m_model.state.tasks(), Need::Nothing, Pace::Yielding};
};

} // namespace tracklens::gui
