#pragma once

#include "gui/generator/GeneratorState.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QPushButton;
class QScrollArea;

namespace tracklens {

class FileActions;
class Section;
class SettingRow;

/// The detector, and a row for each of the generator's settings.
class GeneratorPanel : public QWidget {
    Q_OBJECT

public:
    GeneratorPanel(AppState& state, FileActions& files);

    GeneratorState& generator() { return m_generator; }
    /// Opens a setting's group, scrolls to it and gives it the focus.
    void reveal(std::string_view key);

signals:
    void saved(const QString& folder);

private:
    QLayout* makeHeader();
    void chooseDetector(int index);
    void save();
    void refresh();

    GeneratorState m_generator;
    FileActions& m_files;
    std::vector<std::shared_ptr<const Detector>> m_detectors; ///< the bundled ones, and the last other one
    QComboBox* m_detector = nullptr;
    QPushButton* m_save = nullptr;
    QScrollArea* m_scroll = nullptr;
    std::vector<std::pair<SettingRow*, Section*>> m_rows;
};

} // namespace tracklens
