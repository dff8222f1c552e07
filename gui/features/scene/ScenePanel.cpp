#include "gui/model/Text.h"
#include "gui/shell/Shell.h"
#include "gui/widgets/Theme.h"
#include "gui/widgets/Widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDoubleSpinBox>
#include <QGridLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QScrollArea>
#include <QStandardItemModel>

namespace tracklens::gui {
namespace {

constexpr int toggleColumns = 3;

auto member(bool SceneOptions::* flag) {
    return [flag](SceneOptions& options) -> bool& { return options.*flag; };
}

auto member(bool DetectorOptions::* flag) {
    return [flag](SceneOptions& options) -> bool& { return options.detector.*flag; };
}

QDoubleSpinBox* makeSpinBox(const QString& name, double least, double most, int decimals) {
    auto* box = new QDoubleSpinBox;
    box->setObjectName("show " + name);
    box->setAccessibleName(name);
    box->setLocale(QLocale::c());
    box->setDecimals(decimals);
    box->setRange(least, most);
    box->setStepType(decimals > 0 ? QAbstractSpinBox::DefaultStepType : QAbstractSpinBox::AdaptiveDecimalStepType);
    box->setSingleStep(0.1);
    box->setAlignment(Qt::AlignRight);
    box->setKeyboardTracking(false);
    ignoreWheel(box);
    return box;
}

/// The display filters. Each widget is named "show …", after its label.
class ScenePanel : public QWidget {
public:
    explicit ScenePanel(SceneState& scene);

private:
    using Flag = std::function<bool&(SceneOptions&)>;
    using List = std::function<std::vector<Index>&(SceneOptions&)>;
    using Number = std::function<double&(SceneOptions&)>;

    QCheckBox* checkBox(const QString& text, const Flag& flag);
    QLayout* bitBoxes(unsigned SceneOptions::* member, const QStringList& names);
    QLayout* slider(const QString& text, double maximum, const Number& number);
    QLayout* regionLine(const QString& text, double limit, double Region::* least, double Region::* most);
    void addList(QBoxLayout* layout, const QString& name, const List& hidden);
    void addNarrowing();
    void addCount(QBoxLayout* layout, const QString& name, const QString& text, const QString& toolTip,
                  Index SceneOptions::* count, double least, double most);
    void addToggle(QWidget* toggle);
    QBoxLayout* addSection(const QString& title);
    void addSections();
    void refreshColourModes();
    void refresh();

    SceneState& m_scene;
    QBoxLayout* m_layout = nullptr;
    QGridLayout* m_toggles = nullptr;
    QComboBox* m_colourMode = nullptr;
    std::shared_ptr<const Detector> m_detector;
    std::vector<std::function<void(SceneOptions&)>> m_refreshers; ///< each shows the options in one widget
};

ScenePanel::ScenePanel(SceneState& scene) : m_scene(scene) {
    auto* content = new QWidget;
    m_layout = new QVBoxLayout(content);
    m_layout->setContentsMargins(8, 2, 6, 4);
    m_layout->setSpacing(3);

    addNarrowing();
    m_toggles = new QGridLayout;
    m_layout->addLayout(m_toggles);
    addToggle(checkBox("Hits", member(&SceneOptions::hits)));
    addToggle(checkBox("Cells", member(&SceneOptions::cells)));
    addToggle(checkBox("Links", member(&SceneOptions::links)));
    addToggle(checkBox("N-tuplets", member(&SceneOptions::ntuplets)));
    addToggle(checkBox("Tracks", member(&SceneOptions::tracks)));
    addToggle(checkBox("Vertices", member(&SceneOptions::vertices)));
    addToggle(checkBox("Detector", member(&DetectorOptions::visible)));
    addToggle(checkBox("Axes", member(&SceneOptions::axes)));
    addToggle(checkBox("Legend", member(&SceneOptions::legend)));

    m_colourMode = new QComboBox;
    m_colourMode->setObjectName("colour mode");
    ignoreWheel(m_colourMode);
    connect(m_colourMode, &QComboBox::activated, this, [this](int index) {
        m_scene.change([&](SceneOptions& options) { options.colourMode = m_scene.colourModes()[index].id; });
    });
    auto* colourLine = new QHBoxLayout;
    colourLine->setContentsMargins(0, 3, 0, 0);
    colourLine->addWidget(makeLabel("Colour by", "muted"));
    colourLine->addWidget(m_colourMode, 1);
    m_layout->addLayout(colourLine);
    m_layout->addLayout(slider("Fisheye", 10, [](SceneOptions& options) -> double& { return options.fisheye; }));
    m_layout->addSpacing(3);
    addSections();
    m_layout->addStretch();

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(makeScrollArea(content));
    connect(&scene, &SceneState::optionsChanged, this, &ScenePanel::refresh);
    connect(&scene.state().events(), &EventState::changed, this, [this] {
        const auto& event = m_scene.state().currentEvent();
        const auto before = std::exchange(m_detector, event->detector);
        if (before && before != m_detector) {
            m_scene.change([](SceneOptions& options) {
                options.hiddenLayers.clear();
                options.hiddenPairs.clear();
                options.detector.hiddenLayers.clear();
            });
        }
        refresh();
    });
    refresh();
}

void ScenePanel::addSections() {
    QBoxLayout* hits = addSection("Hits by use and layer");
    hits->addLayout(bitBoxes(&SceneOptions::hitStates, {"used", "unused", "not reconstructed"}));
    addList(hits, "layers", [](SceneOptions& options) -> auto& { return options.hiddenLayers; });

    QBoxLayout* cells = addSection("Cells by state and layer pair");
    QStringList states;
    for (const std::string_view name : cellStateNames)
        states << toQString(name);
    cells->addLayout(bitBoxes(&SceneOptions::cellStates, states));
    addList(cells, "pairs", [](SceneOptions& options) -> auto& { return options.hiddenPairs; });
    addCount(cells, "one in", "Of others, draw one in", "Of the cells and links that are on no track shown.",
             &SceneOptions::cellStride, 1, 1e6);
    addCount(cells, "at most", "Draw at most", "Of more cells, links or tracks than this, an even sample is drawn.",
             &SceneOptions::maxLines, 100, 2e6);
    QStringList qualities;
    for (const Quality quality : allQualities)
        qualities << toQString(qualityName(quality));
    addSection("Tracks by quality")->addLayout(bitBoxes(&SceneOptions::qualities, qualities));

    QBoxLayout* region = addSection("Region of interest");
    region->addWidget(
        checkBox("Only this region", [](SceneOptions& options) -> bool& { return options.region.enabled; }));
    region->addLayout(regionLine("η", 10, &Region::minEta, &Region::maxEta));
    region->addLayout(regionLine("φ", 3.15, &Region::minPhi, &Region::maxPhi));

    QBoxLayout* detector = addSection("Detector and field");
    auto* line = new QHBoxLayout;
    QCheckBox* modules = checkBox("Modules", member(&DetectorOptions::modules));
    m_refreshers.emplace_back([this, modules](SceneOptions&) {
        const auto& event = m_scene.state().currentEvent();
        modules->setToolTip(event && event->modules
                                ? "The modules themselves, in place of ideal cylinders and disks"
                                : "No detectors.csv came with this event, so the modules are laid out evenly.");
    });
    line->addWidget(modules);
    line->addWidget(checkBox("Cut away", member(&DetectorOptions::cutAway)));
    detector->addLayout(line);
    detector->addLayout(
        slider("Opacity", 1, [](SceneOptions& options) -> double& { return options.detector.opacity; }));
    auto* extras = new QGridLayout;
    extras->addWidget(checkBox("Layer names", member(&DetectorOptions::layerNames)), 0, 0);
    extras->addWidget(checkBox("η guides in r–z", member(&SceneOptions::etaGuides)), 0, 1);
    extras->addWidget(checkBox("Other layers", member(&DetectorOptions::otherLayers)), 1, 0);
    extras->addWidget(checkBox("Field in r–z", member(&SceneOptions::field)), 1, 1);
    detector->addLayout(extras);
    addList(detector, "detector layers", [](SceneOptions& options) -> auto& { return options.detector.hiddenLayers; });
}

void ScenePanel::addNarrowing() {
    static constexpr std::array stops{0.0, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0, 1.2,  1.5,  1.7,
                                      2.0, 2.5, 3.0, 3.5, 4.0, 5.0, 6.0, 7.0, 8.0, 10.0, 15.0, 20.0};
    auto* slider = new QSlider(Qt::Horizontal);
    slider->setObjectName("show pT");
    slider->setAccessibleName("Least pT that is drawn");
    slider->setRange(0, stops.size() - 1);
    ignoreWheel(slider);
    connect(slider, &QSlider::valueChanged, this,
            [this](int stop) { m_scene.change([&](SceneOptions& options) { options.minPt = stops[stop]; }); });
    QLabel* value = makeLabel();
    value->setFixedWidth(fontMetrics().horizontalAdvance("pT ≥ 0.5 GeV "));
    auto* adaptive = new QCheckBox("Auto");
    adaptive->setObjectName("show Auto");
    adaptive->setToolTip("Leave out soft tracks, loose hits and most cells, as far as each event needs to be read");
    connect(adaptive, &QCheckBox::clicked, this, [this](bool on) {
        on ? m_scene.adapt() : m_scene.change([](SceneOptions& options) { options.adaptive = false; });
    });
    auto* line = new QHBoxLayout;
    line->addWidget(value);
    line->addWidget(slider, 1);
    line->addWidget(adaptive);
    m_layout->addLayout(line);

    auto* filter = new QLineEdit;
    filter->setObjectName("show filter");
    filter->setPlaceholderText("Filter, such as  vertex = 0  |eta| < 1");
    filter->addAction(themedIcon("filter"), QLineEdit::LeadingPosition);
    filter->setClearButtonEnabled(true);
    QLabel* problem = makeLabel({}, "bad");
    problem->setObjectName("show filter problem");
    problem->setWordWrap(true);
    problem->hide();
    const auto apply = [this, filter, problem] {
        problem->clear();
        try {
            m_scene.change([&](SceneOptions& options) {
                const std::string text = filter->text().trimmed().toStdString();
                // What came from a plot or from another table stays with that one while it is edited.
                if (std::exchange(options.filter, text) != text &&
                    (text.empty() || !Filter(text).suits(*emptyTable(options.filterTable))))
                    options.filterTable = TableKind::Tracks;
            });
        } catch (const Error& error) {
            problem->setText(toQString(error.what()));
        }
        problem->setHidden(problem->text().isEmpty());
        setTone(filter, problem->isHidden() ? "" : "bad");
    };
    connect(filter, &QLineEdit::editingFinished, this, apply);
    connect(filter, &QLineEdit::textChanged, this, [apply](const QString& text) { text.isEmpty() ? apply() : void(); });
    m_layout->addWidget(filter);
    m_layout->addWidget(problem);
    m_layout->addSpacing(2);
    m_refreshers.emplace_back([=, shown = std::string()](SceneOptions& options) mutable {
        const QSignalBlocker quiet(slider);
        slider->setValue(static_cast<int>(std::ranges::lower_bound(stops, options.minPt) - stops.begin()));
        value->setText(options.minPt > 0 ? QString("pT ≥ %1 GeV").arg(options.minPt) : "Any pT");
        adaptive->setChecked(options.adaptive);
        if (std::exchange(shown, options.filter) != options.filter)
            filter->setText(toQString(options.filter));
    });
}

void ScenePanel::addCount(QBoxLayout* layout, const QString& name, const QString& text, const QString& toolTip,
                          Index SceneOptions::* count, double least, double most) {
    auto* box = makeSpinBox(name, least, most, 0);
    box->setToolTip(toolTip);
    connect(box, &QDoubleSpinBox::valueChanged, this, [this, count](double value) {
        m_scene.change([&](SceneOptions& options) { options.*count = static_cast<Index>(value); });
    });
    m_refreshers.emplace_back([box, count](SceneOptions& options) { box->setValue(options.*count); });
    auto* line = new QHBoxLayout;
    line->addWidget(makeLabel(text, "muted"));
    line->addWidget(box, 1);
    layout->addLayout(line);
}

QBoxLayout* ScenePanel::addSection(const QString& title) {
    auto* section = new Section(title, false);
    section->header()->setProperty("role", "disclosure");
    m_layout->addWidget(section);
    return section->body();
}

void ScenePanel::addToggle(QWidget* toggle) {
    m_toggles->addWidget(toggle, m_toggles->count() / toggleColumns, m_toggles->count() % toggleColumns);
}

QCheckBox* ScenePanel::checkBox(const QString& text, const Flag& flag) {
    auto* box = new QCheckBox(text);
    box->setObjectName("show " + text);
    connect(box, &QCheckBox::clicked, this,
            [this, flag](bool on) { m_scene.change([&](SceneOptions& options) { flag(options) = on; }); });
    m_refreshers.emplace_back([box, flag](SceneOptions& options) { box->setChecked(flag(options)); });
    return box;
}

QLayout* ScenePanel::bitBoxes(unsigned SceneOptions::* member, const QStringList& names) {
    auto* grid = new QGridLayout;
    for (int index = 0; index < names.size(); ++index) {
        auto* box = new QCheckBox(names[index]);
        box->setObjectName("show " + names[index]);
        const unsigned mask = bit(index);
        connect(box, &QCheckBox::clicked, this,
                [this, member, mask] { m_scene.change([&](SceneOptions& options) { options.*member ^= mask; }); });
        m_refreshers.emplace_back([=](SceneOptions& options) { box->setChecked(options.*member & mask); });
        grid->addWidget(box, index / 2, index % 2);
    }
    return grid;
}

QLayout* ScenePanel::slider(const QString& text, double maximum, const Number& number) {
    constexpr int steps = 100;
    auto* slider = new QSlider(Qt::Horizontal);
    slider->setObjectName("show " + text);
    slider->setAccessibleName(text);
    slider->setRange(0, steps);
    ignoreWheel(slider);
    connect(slider, &QSlider::valueChanged, this, [this, number, maximum](int position) {
        m_scene.change([&](SceneOptions& options) { number(options) = maximum * position / steps; });
    });
    m_refreshers.emplace_back([=](SceneOptions& options) {
        const QSignalBlocker quiet(slider);
        slider->setValue(static_cast<int>(std::lround(number(options) / maximum * steps)));
    });
    auto* label = makeLabel(text, "muted");
    label->setMinimumWidth(fontMetrics().horizontalAdvance("Colour by"));
    auto* line = new QHBoxLayout;
    line->addWidget(label);
    line->addWidget(slider, 1);
    return line;
}

QLayout* ScenePanel::regionLine(const QString& text, double limit, double Region::* least, double Region::* most) {
    auto* line = new QHBoxLayout;
    for (const auto end : {least, most}) {
        const QString name = text + (end == least ? " from" : " to");
        auto* box = makeSpinBox(name, -limit, limit, 2);
        connect(box, &QDoubleSpinBox::valueChanged, this, [this, end](double value) {
            m_scene.change([&](SceneOptions& options) {
                options.region.*end = value;
                options.region.enabled = true;
            });
        });
        m_refreshers.emplace_back([box, end](SceneOptions& options) {
            const QSignalBlocker quiet(box);
            box->setValue(options.region.*end);
        });
        line->addWidget(makeLabel(end == least ? name : "to", "muted"));
        line->addWidget(box, 1);
    }
    return line;
}

void ScenePanel::addList(QBoxLayout* layout, const QString& name, const List& hidden) {
    const bool ofLayers = name != "pairs";
    auto* list = new QListWidget;
    list->setObjectName("show " + name);
    list->setFrameShape(QFrame::NoFrame);
    list->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list->setToolTip("Double-click one to show it alone, and again to show all.");
    layout->addWidget(list);
    connect(list, &QListWidget::itemChanged, this, [this, list, hidden](const QListWidgetItem* item) {
        m_scene.change([&](SceneOptions& options) {
            std::erase(hidden(options), list->row(item));
            if (item->checkState() == Qt::Unchecked)
                hidden(options).push_back(list->row(item));
        });
    });
    connect(list, &QListWidget::doubleClicked, this, [this, list, hidden](const QModelIndex& chosen) {
        std::vector<Index> others;
        for (int row = 0; row < list->count(); ++row) {
            if (row != chosen.row())
                others.push_back(row);
        }
        m_scene.change([&](SceneOptions& options) {
            hidden(options) = hidden(options) == others ? std::vector<Index>() : others;
        });
    });
    m_refreshers.emplace_back([this, list, hidden, ofLayers](SceneOptions& options) {
        const QSignalBlocker quiet(list);
        const auto count = !m_detector ? 0 : ofLayers ? std::ssize(m_detector->layers) : std::ssize(m_detector->pairs);
        while (list->count() > count)
            delete list->takeItem(list->count() - 1);
        for (int row = 0; row < count; ++row) {
            QListWidgetItem* item = row < list->count() ? list->item(row) : new QListWidgetItem(list);
            item->setText(toQString(ofLayers ? m_detector->layers[row].name : pairName(*m_detector, row)));
            item->setCheckState(std::ranges::count(hidden(options), Index(row)) ? Qt::Unchecked : Qt::Checked);
        }
        list->setFixedHeight(list->count() * std::max(list->sizeHintForRow(0), 0) +
                             2); // the panel scrolls, not the list
    });
}

void ScenePanel::refreshColourModes() {
    const auto& event = m_scene.state().currentEvent();
    m_colourMode->clear();
    for (const ColourMode& mode : m_scene.colourModes()) {
        const bool usable = !mode.needsTruth || (event && event->hasTruth());
        m_colourMode->addItem(toQString(mode.title) + (usable ? "" : " (this event has no truth)"));
        const int index = m_colourMode->count() - 1;
        static_cast<QStandardItemModel*>(m_colourMode->model())->item(index)->setEnabled(usable);
        if (usable && mode.id == m_scene.options().colourMode)
            m_colourMode->setCurrentIndex(index);
    }
}

void ScenePanel::refresh() {
    SceneOptions options = m_scene.options();
    for (const auto& refresher : m_refreshers)
        refresher(options);
    refreshColourModes();
}

} // namespace

void addScenePanel(Model& model, Shell& shell) {
    shell.panels().addDock({"scene", "Scene", "changes only the picture", Qt::RightDockWidgetArea, true, 21},
                           new ScenePanel(model.scene));
}

} // namespace tracklens::gui
