#pragma once

#include "engine/tuning/Scan.h"
#include "gui/features/tuning/TrialPanel.h"

class QCheckBox;
class QComboBox;
class QGridLayout;
class QLineEdit;

namespace tracklens::gui {

class TrialPlot;

/// Sweeps one or two cuts over the loaded events.
class ScanPanel : public TrialPanel {
public:
    ScanPanel(Model& model, Shell& shell);

    const std::optional<Scan>& scan() const { return m_scan; }
    QJsonObject saveResults() const override;

private:
    struct Axis {
        QComboBox* cut = nullptr;
        QLineEdit* from = nullptr;
        QLineEdit* to = nullptr;
        QCheckBox* log = nullptr;
    };

    void refresh() override;
    void reset(const Detector& detector) override;
    void start() override;
    void restore(const QJsonObject& stored, const Detector& detector) override;

    Axis addAxis(QGridLayout& grid, int number);
    void suggestRange(const Axis& axis);
    static void showRange(const Axis& axis, const ParameterRange& range);
    void showScanProgress();
    Parameters parametersOf(std::size_t point) const;
    QString describe(std::size_t point) const;
    void exportTable();

    std::array<Axis, 2> m_axes;
    QSpinBox* m_steps;
    QPushButton* m_export;
    std::array<TrialPlot*, 3> m_plots{};
    std::optional<Scan> m_scan;
    Parameters m_base; ///< the cuts when the scan began
};

} // namespace tracklens::gui
