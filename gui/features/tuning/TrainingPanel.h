#pragma once

#include "engine/tuning/training/Training.h"
#include "gui/shell/Shell.h"

class QCheckBox;
class QProgressBar;
class QPushButton;
class QSpinBox;

namespace tracklens::gui {

/// The Selector tab: trains one on the open events, or loads a preset that has one. Its parts are named "selector …".
class TrainingPanel : public QWidget {
public:
    TrainingPanel(Model& model, Shell& shell);

    bool isRunning() const { return m_job.isBusy(); }

protected:
    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeForm(Shell& shell);
    /// Why no training can start; else empty.
    QString obstacle() const;
    void start();
    void adopt(const Training& training, const QString& remark);
    void showOutcome(const QString& verdict, const char* tone, const std::string& figures = {});
    void listPresets();
    void refresh();

    Model& m_model;
    AppState& m_state;
    std::shared_ptr<const Detector> m_detector;
    bool m_arePresetsListed = false;
    QPushButton* m_start = nullptr;
    QPushButton* m_save = nullptr;
    QSpinBox* m_holdOut = nullptr;
    QSpinBox* m_seed = nullptr;
    QCheckBox* m_keepCuts = nullptr;
    QProgressBar* m_progress = nullptr;
    QLabel* m_about;
    QBoxLayout* m_presets = new QHBoxLayout;
    QLabel* m_verdict;
    QLabel* m_figures;
    Job m_job{m_state.tasks(), Need::Nothing, Pace::Yielding};
};

} // namespace tracklens::gui
