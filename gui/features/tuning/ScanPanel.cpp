#include "gui/features/tuning/ScanPanel.h"

#include "engine/io/OutputFile.h"
#include "gui/features/tuning/CutTree.h"
#include "gui/features/tuning/StoredScan.h"
#include "gui/features/tuning/TrialPictures.h"
#include "gui/model/Text.h"
#include "gui/widgets/Widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QScrollArea>
#include <QSpinBox>

namespace tracklens::gui {
namespace {

constexpr std::array figures{Objective::Efficiency, Objective::Fakes, Objective::Time};

/// Each item's data is its name for parseVariedCuts().
void listCuts(QComboBox& box, const Detector& detector) {
    for (const ParameterSpec& spec : parameterTable()) {
        if (!isOfferedForTuning(spec))
            continue;
        const QString key = toQString(spec.key);
        const auto add = [&](const QString& name, const QString& remark) {
            box.addItem(name + remark, name);
            box.setItemData(box.count() - 1, plainToolTip(toQString(spec.help)), Qt::ToolTipRole);
        };
        if (spec.shape == ParameterShape::Scalar) {
            add(key, {});
            continue;
        }
        add(key + "[*]", "  all");
        const auto length = static_cast<Index>(spec.defaultValue(detector).size());
        for (Index element = 0; element < length; ++element)
            add(QString("%1[%2]").arg(key).arg(element), "  " + toQString(elementName(spec, detector, element)));
    }
}

} // namespace

ScanPanel::ScanPanel(Model& model, Shell& shell)
    : TrialPanel("scan", WorkPart::Scan, model, shell),
      m_steps(makeSpinBox("steps", 2, maxScanSteps, 9, "Values along each cut")),
      m_export(makeButton("Export…", "Save the figures as CSV", [this] { exportTable(); })) {
    auto* form = new QWidget;
    auto* grid = new QGridLayout(form);
    grid->setContentsMargins(8, 6, 4, 4);
    grid->setSpacing(4);
    m_axes = {addAxis(*grid, 0), addAxis(*grid, 1)};
    m_steps->setSuffix(" steps");
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(m_steps);
    buttons->addWidget(startButton());
    buttons->addWidget(m_export);
    grid->addLayout(buttons, 4, 0, 1, 4);
    grid->addWidget(progressBar(), 5, 0, 1, 4);
    grid->addWidget(statusLabel(), 6, 0, 1, 4);
    grid->setRowStretch(7, 1);
    QScrollArea* scroller = makeScrollArea(form);
    scroller->setFixedWidth(36 * fontMetrics().horizontalAdvance(u'0'));

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(scroller);
    for (std::size_t k = 0; k < figures.size(); ++k) {
        layout->addWidget(m_plots[k] = new TrialPlot("scan of " + toQString(objectiveName(figures[k]))), 1);
        m_plots[k]->onClick = [this](std::size_t point) { apply(parametersOf(point), "scan point"); };
        m_plots[k]->describe = [this](std::size_t point) { return describe(point); };
    }
}

ScanPanel::Axis ScanPanel::addAxis(QGridLayout& grid, int number) {
    const Axis axis{new QComboBox, new QLineEdit, new QLineEdit, new QCheckBox("log")};
    for (const auto& [widget, part] : std::initializer_list<std::pair<QWidget*, const char*>>{
             {axis.cut, "cut"}, {axis.from, "from"}, {axis.to, "to"}, {axis.log, "log"}}) {
        widget->setObjectName(QString("scan %1 %2").arg(part).arg(number + 1));
        widget->setAccessibleName(widget->objectName());
    }
    axis.cut->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    axis.cut->setStyleSheet("combobox-popup: 0");
    axis.cut->setMaxVisibleItems(24);
    ignoreWheel(axis.cut);
    grid.addWidget(axis.cut, 2 * number, 0, 1, 4);
    grid.addWidget(axis.from, 2 * number + 1, 0);
    grid.addWidget(makeLabel("to", "muted"), 2 * number + 1, 1);
    grid.addWidget(axis.to, 2 * number + 1, 2);
    grid.addWidget(axis.log, 2 * number + 1, 3);
    connect(axis.cut, &QComboBox::currentIndexChanged, this,
            [this, axis] { state().attempt([&] { suggestRange(axis); }); });
    return axis;
}

void ScanPanel::suggestRange(const Axis& axis) {
    const std::string name = axis.cut->currentData().toString().toStdString();
    for (QWidget* widget : std::initializer_list<QWidget*>{axis.from, axis.to, axis.log})
        widget->setEnabled(!name.empty());
    axis.from->clear();
    axis.to->clear();
    axis.log->setChecked(false);
    if (name.empty())
        return;
    showRange(axis,
              parseVariedCuts(name, state().settings().parameters, *state().currentEvent()->detector).front().range);
}

void ScanPanel::showRange(const Axis& axis, const ParameterRange& range) {
    axis.from->setText(QString::number(range.min, 'g', 10));
    axis.to->setText(QString::number(range.max, 'g', 10));
    axis.log->setChecked(range.logarithmic);
}

void ScanPanel::reset(const Detector& detector) {
    m_scan.reset();
    for (const Axis& axis : m_axes) {
        axis.cut->clear();
        axis.cut->addItem(&axis == &m_axes[0] ? "Choose a cut" : "No second cut");
        listCuts(*axis.cut, detector);
    }
    m_axes[0].cut->setCurrentText("dcaCutInnerTriplet");
}

void ScanPanel::start() {
    std::vector<VariedCut> cuts;
    const Parameters base = state().settings().parameters;
    for (const Axis& axis : m_axes) {
        if (const QString name = axis.cut->currentData().toString(); !name.isEmpty())
            cuts.push_back(parseVariedCuts(variedCutText(name.toStdString(), axis.from->text().toStdString(),
                                                         axis.to->text().toStdString(), axis.log->isChecked()),
                                           base, *state().currentEvent()->detector)
                               .front());
    }
    m_scan = planScan(cuts, m_steps->value());
    m_base = base;
    resultsChanged(false);
    run([this, planned = *m_scan](const Testbed& testbed, const std::stop_token& stop, const Publish& publish) {
        Scan scan = planned;
        TrialRunner runner(testbed, scan.cuts);
        runScan(scan, runner, stop, [&] {
            publish([this, scan] {
                m_scan = scan;
                resultsChanged();
                showScanProgress();
                refresh();
            });
        });
    });
}

void ScanPanel::showScanProgress() {
    std::uint64_t events = 0;
    for (const ScanPoint& point : m_scan->points)
        events = std::max(events, point.measurement ? point.measurement->score.events : 0);
    showProgress(m_scan->measured, m_scan->points.size(),
                 QString("%1 of %2 points, on %3 event%4")
                     .arg(m_scan->measured)
                     .arg(m_scan->points.size())
                     .arg(events)
                     .arg(events == 1 ? "" : "s"));
}

QJsonObject ScanPanel::saveResults() const {
    QJsonObject stored = storeScan(*m_scan);
    stored["start"] = storeParameters(m_base);
    return stored;
}

void ScanPanel::restore(const QJsonObject& stored, const Detector& detector) {
    m_base = restoreParameters(stored["start"].toObject(), detector);
    m_scan = restoreScan(stored, m_base, detector);
    for (std::size_t k = 0; k < m_scan->cuts.size(); ++k) {
        const VariedCut& cut = m_scan->cuts[k];
        const QString name = cut.elements.size() > 1 ? toQString(cut.spec->key) + "[*]" : toQString(cut.name());
        m_axes[k].cut->setCurrentIndex(m_axes[k].cut->findData(name));
        showRange(m_axes[k], cut.range);
    }
    m_steps->setValue(static_cast<int>(std::max(m_scan->axes.front().size(), m_scan->axes.back().size())));
    showScanProgress();
}

Parameters ScanPanel::parametersOf(std::size_t point) const {
    return withValues(m_base, m_scan->cuts, m_scan->points[point].values);
}

QString ScanPanel::describe(std::size_t point) const {
    return figuresText(*m_scan->points[point].measurement) + valuesText(m_scan->cuts, m_scan->points[point].values);
}

void ScanPanel::refresh() {
    m_export->setEnabled(m_scan && m_scan->measured > 0);
    m_plots[1]->setVisible(m_scan.has_value());
    m_plots[2]->setVisible(m_scan.has_value());
    if (!m_scan) {
        m_plots[0]->setMessage(obstacle().isEmpty() ? "Sweep one or two cuts over the loaded events, then click a "
                                                      "point to apply it. Fakes include duplicates."
                                                    : obstacle());
        return;
    }
    const Parameters& current = state().settings().parameters;
    CutValues values;
    for (const VariedCut& cut : m_scan->cuts)
        values.push_back(cut.valueIn(current));
    const std::size_t point = std::ranges::find(m_scan->points, values, &ScanPoint::values) - m_scan->points.begin();
    const bool isApplied = point < m_scan->points.size() && parametersOf(point) == current;
    for (std::size_t k = 0; k < figures.size(); ++k) {
        showScan(*m_plots[k], *m_scan, figures[k]);
        m_plots[k]->setChosen(isApplied ? std::optional(point) : std::nullopt);
    }
    const auto hasFailed = [](const ScanPoint& each) { return each.measurement && each.measurement->failed(); };
    if (const auto failed = std::ranges::count_if(m_scan->points, hasFailed); failed > 0 && !isRunning())
        statusLabel()->setText(QString("%1 of %2 points passed the memory budget").arg(failed).arg(m_scan->measured));
}

void ScanPanel::exportTable() {
    const QString file = shell().askForNewFile("Export the scan", "scan.csv", "CSV table");
    if (file.isEmpty() || !m_scan)
        return;
    writeFileAtomically(toPath(file), formatScanCsv(*m_scan));
    markSaved();
    shell().announce("Exported " + file);
}

} // namespace tracklens::gui
