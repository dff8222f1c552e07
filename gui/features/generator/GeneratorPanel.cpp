#include "engine/io/DetectorFile.h"
#include "gui/features/generator/SettingRow.h"
#include "gui/model/GeneratedFiles.h"
#include "gui/shell/Shell.h"
#include "gui/widgets/Theme.h"
#include "gui/widgets/Widgets.h"

#include <QComboBox>
#include <QFileDialog>
#include <QPushButton>
#include <QScrollArea>

namespace tracklens::gui {
namespace {

/// The detector, and a row for each of the generator's settings.
class GeneratorPanel : public QWidget {
public:
    GeneratorPanel(GeneratorState& generator, Shell& shell);

private:
    /// Opens a setting's group, scrolls to it and gives it the focus.
    void reveal(const QString& key);
    QLayout* makeHeader();
    void chooseDetector(int index);
    void save();
    void refresh();

    GeneratorState& m_generator;
    Shell& m_shell;
    std::vector<std::shared_ptr<const Detector>> m_detectors; ///< the bundled ones, and the last other one
    QComboBox* m_detector = nullptr;
    QPushButton* m_save = nullptr;
    QScrollArea* m_scroll = nullptr;
    std::vector<std::pair<SettingRow*, Section*>> m_rows;
};

GeneratorPanel::GeneratorPanel(GeneratorState& generator, Shell& shell) : m_generator(generator), m_shell(shell) {
    QLabel* help = makeLabel("Change a setting, and the event is made again.", "muted");
    help->setObjectName("generator help");
    help->setWordWrap(true);
    help->setAlignment(Qt::AlignTop);
    help->setContentsMargins(8, 2, 6, 0);
    help->setFixedHeight(3 * fontMetrics().lineSpacing() + 8);

    auto* list = new QWidget;
    auto* listLayout = new QVBoxLayout(list);
    listLayout->setContentsMargins(6, 0, 4, 4);
    listLayout->setSpacing(3);
    for (const GeneratorSetting& setting : generatorSettingTable()) {
        const bool sameGroup = !m_rows.empty() && m_rows.back().first->setting().group == setting.group;
        Section* section = sameGroup ? m_rows.back().second : new Section(toQString(setting.group), true);
        if (!sameGroup)
            listLayout->addWidget(section);
        auto* row = new SettingRow(setting, m_generator);
        section->body()->addWidget(row);
        m_rows.emplace_back(row, section);
        shell.panels().spotlight().addControl("generator." + toQString(setting.key), *row);
        connect(row, &SettingRow::explained, help, [help](const QString& text, bool isError) {
            help->setText(text);
            setTone(help, isError ? "bad" : "muted");
        });
    }
    listLayout->addStretch();

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(makeHeader());
    layout->addWidget(m_scroll = makeScrollArea(list), 1);
    layout->addWidget(help);
    connect(&generator, &GeneratorState::settingWanted, this, &GeneratorPanel::reveal);
    keepUpdated(generator, &GeneratorState::changed, *this, [this] { refresh(); });
}

QLayout* GeneratorPanel::makeHeader() {
    m_detector = makeComboBox("generator detector", "Detector");
    m_detector->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    ignoreWheel(m_detector);
    connect(m_detector, &QComboBox::activated, this, &GeneratorPanel::chooseDetector);
    auto* generate = new QPushButton("Generate");
    generate->setObjectName("generate");
    generate->setToolTip("Make the event, in the field and at the beam spot that the Cuts panel states");
    connect(generate, &QPushButton::clicked, this, [this] { m_generator.change(m_generator.settings()); });
    m_save = new QPushButton("Save…");
    m_save->setObjectName("save the generated event");
    m_save->setToolTip("Save the generated event, with its truth and these settings, as a new folder");
    connect(m_save, &QPushButton::clicked, this, &GeneratorPanel::save);

    auto* grid = new QGridLayout;
    grid->setContentsMargins(8, 2, 6, 0);
    grid->setSpacing(4);
    grid->addWidget(m_detector, 0, 0, 1, 2);
    grid->addWidget(generate, 1, 0);
    grid->addWidget(m_save, 1, 1);
    return grid;
}

void GeneratorPanel::chooseDetector(int index) {
    if (index < std::ssize(m_detectors))
        return m_generator.changeDetector(m_detectors[index]);
    const QString file = QFileDialog::getOpenFileName(this, "Load a detector", {}, "Detectors (*.toml);;All files (*)");
    if (!file.isEmpty())
        m_generator.state().attempt([&] { m_generator.changeDetector(loadDetector(file.toStdString())); });
    refresh();
}

void GeneratorPanel::save() {
    const QString folder = QFileDialog::getSaveFileName(this, "Save the event as a new folder", "generated-event");
    if (!folder.isEmpty() && m_generator.state().events().isTemporary() && m_generator.state().attempt([&] {
            copyTemporaryEvent(m_generator.state().events().inputs().front(), toPath(folder));
        }))
        m_shell.announce("Saved " + folder);
}

void GeneratorPanel::refresh() {
    if (std::ranges::count(m_detectors, m_generator.detector()) == 0) {
        m_detectors = bundledDetectors();
        if (std::ranges::count(m_detectors, m_generator.detector()) == 0)
            m_detectors.push_back(m_generator.detector());
        m_detector->clear();
        for (const auto& detector : m_detectors)
            m_detector->addItem(toQString(detector->title.empty() ? detector->name : detector->title));
        m_detector->addItem("From a file…");
    }
    m_detector->setCurrentIndex(
        static_cast<int>(std::ranges::find(m_detectors, m_generator.detector()) - m_detectors.begin()));
    m_save->setEnabled(m_generator.state().events().isTemporary());
    for (const auto& [row, section] : m_rows) {
        row->refresh();
        const std::optional<HardProcess>& process = row->setting().onlyFor;
        section->setVisible(!process || *process == m_generator.settings().process);
    }
}

void GeneratorPanel::reveal(const QString& key) {
    parentWidget()->raise();
    for (const auto& [row, section] : m_rows) {
        if (toQString(row->setting().key) != key)
            continue;
        section->header()->setChecked(true);
        finishLayouts();
        m_scroll->ensureWidgetVisible(row, 0, 80);
        row->setFocus();
    }
}

} // namespace

void addGenerator(Model& model, Shell& shell) {
    shell.panels().addDock({"generator", "Generator", "makes the event", Qt::LeftDockWidgetArea, false, 0, "cuts"},
                           new GeneratorPanel(model.generator, shell));
    const ActionSpec generate{"generate", Group::Generate, "&Generate an event", {"Ctrl+G"}, "generate"};
    shell.actions().addButton(Group::Generate, shell.actions().add(generate, [&] {
        shell.panels().showDock("generator");
        shell.panels().fitDocks();
        model.generator.change(model.generator.settings());
    }));
}

} // namespace tracklens::gui
