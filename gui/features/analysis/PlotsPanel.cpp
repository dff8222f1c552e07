#include "gui/features/analysis/PlotsPanel.h"

#include "engine/config/ParameterAccess.h"
#include "gui/features/analysis/OwnPlots.h"
#include "gui/features/analysis/PlotTile.h"
#include "gui/widgets/RichText.h"
#include "gui/widgets/ShiftDialog.h"
#include "gui/widgets/Widgets.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QComboBox>
#include <QFileDialog>
#include <QMenu>
#include <QPushButton>

namespace tracklens::gui {
namespace {

constexpr int tileCount = 6;
constexpr auto ownPage = "Your own";
constexpr auto cutPage = "A cut's histogram";

} // namespace

PlotsPanel::PlotsPanel(Model& model, HistogramState& histograms)
    : TallyPanel("plots", model), m_histograms(histograms), m_page(new QComboBox), m_layer(new QComboBox),
      m_ratio(new QCheckBox("Ratio")), m_mask(new QPushButton("Mask")), m_shift(new QPushButton("Shift…")),
      m_legend(new QLabel), m_grid(new QGridLayout), m_cut{&findParameter("chi2Coeff")} {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(makeBar());
    layout->addWidget(m_legend);
    layout->addLayout(m_grid, 1);
    m_legend->setObjectName("plot legend");
    m_legend->setTextFormat(Qt::RichText);
    m_legend->setIndent(8);
    m_legend->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_grid->setSpacing(0);
    for (int count = 0; count < tileCount; ++count)
        addTile();
    histograms.attach(*m_tiles.front(), [this] { return m_cut; });
    const auto refreshCut = [this] {
        if (showsCut())
            refresh();
    };
    connect(&histograms, &HistogramState::changed, this, refreshCut);
    connect(&model.state.cuts(), &CutState::changed, this, refreshCut);
    connect(&model.scene, &SceneState::optionsChanged, this, &PlotsPanel::refreshSoon); // for the theme
    connect(&model.session, &SessionState::capturing, this, &PlotsPanel::store);
    connect(&model.session, &SessionState::restoring, this, &PlotsPanel::restore);
}

QLayout* PlotsPanel::makeBar() {
    for (const PlotPage& each : standardPages({}))
        m_page->addItem(toQString(each.title));
    m_page->addItems({ownPage, cutPage});
    m_page->setMaxVisibleItems(m_page->count());
    auto* add = new QPushButton("Add a plot");
    add->setMenu(new QMenu(add));
    connect(add->menu(), &QMenu::aboutToShow, this, [this, add] { fillAddMenu(*add->menu()); });
    m_ratio->setChecked(true);
    m_ratio->setToolTip("Show the ratio to the baseline below each plot");
    m_mask->setToolTip("Mask the hits of the range or the modules that you have dragged over");
    m_shift->setToolTip("Move this layer, to see the damage or to undo one");
    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(6, 3, 6, 3);
    bar->setSpacing(5);
    bar->addWidget(scope());
    for (const auto& [widget, name] : std::initializer_list<std::pair<QWidget*, const char*>>{{m_page, "page"},
                                                                                              {m_layer, "layer"},
                                                                                              {m_mask, "mask"},
                                                                                              {m_shift, "shift"},
                                                                                              {m_ratio, "ratio"},
                                                                                              {add, "add"}}) {
        if (widget == m_ratio)
            bar->addStretch();
        widget->setObjectName(QString("plot ") + name);
        widget->setAccessibleName(widget->objectName());
        widget->setMinimumWidth(40);
        bar->addWidget(widget);
    }
    connect(m_page, &QComboBox::activated, this, [this] {
        m_isPageChosen = true;
        m_enlarged = nullptr;
        refresh();
    });
    connect(m_layer, &QComboBox::activated, this, &PlotsPanel::refresh);
    connect(m_ratio, &QCheckBox::clicked, this, &PlotsPanel::refresh);
    connect(m_shift, &QPushButton::clicked, this, [this] {
        if (model().state.currentEvent())
            askToShiftLayer(model().state, this, std::max(m_layer->currentIndex(), 0));
    });
    connect(m_mask, &QPushButton::clicked, this, [this] {
        std::vector<Mask> masks = model().state.cuts().masks();
        if (const std::optional<Mask> mask = pickedMask())
            masks.push_back(*mask);
        tables().setFocus({}, {});
        model().state.attempt([&] { model().state.cuts().changeMasks(masks, "masking"); });
    });
    return bar;
}

void PlotsPanel::addTile() {
    const auto place = static_cast<int>(m_tiles.size());
    PlotTile* tile = m_tiles.emplace_back(new PlotTile(QString("plot %1").arg(place)));
    tile->setParent(this);
    connect(tile, &PlotTile::choicesChanged, this, &PlotsPanel::refresh);
    connect(tile, &PlotTile::exportWanted, this, [this, tile] { exportPlot(*tile); });
    connect(tile, &PlotTile::binsPicked, this,
            [this, tile](BinRange x, std::optional<BinRange> y) { pick(*tile, x, y); });
    connect(tile, &PlotTile::enlargeWanted, this, [this, tile] {
        m_enlarged = m_enlarged ? nullptr : tile;
        arrange();
    });
    connect(tile, &PlotTile::removalWanted, this, [this, place] {
        if (m_page->currentText() == ownPage && place < m_own.size())
            m_own.removeAt(place);
        m_enlarged = nullptr;
        refresh();
    });
}

void PlotsPanel::fillAddMenu(QMenu& menu) {
    for (const QAction* action : menu.actions())
        delete action->menu();
    menu.clear();
    if (m_own.size() >= tileCount)
        return menu.addAction(QString("Remove one of your %1 plots first").arg(tileCount))->setEnabled(false);
    addOwnPlotMenus(menu, [this](const QJsonObject& plot) {
        m_own << plot;
        m_page->setCurrentText(ownPage);
        emit m_page->activated(m_page->currentIndex());
    });
}

void PlotsPanel::store(Session& session) const {
    session.layout["plots"] = QJsonObject{{"page", m_isPageChosen ? m_page->currentText() : ""}, {"own", m_own}};
}

void PlotsPanel::restore(const Session& session) {
    const QJsonValue stored = session.layout["plots"];
    m_own = {};
    for (const auto& plot : stored["own"].toArray()) {
        if (ownPlot(plot) && m_own.size() < tileCount)
            m_own << plot;
    }
    m_isPageChosen = m_page->findText(stored["page"].toString()) >= 0;
    m_page->setCurrentText(stored["page"].toString());
    m_enlarged = nullptr;
    refreshSoon();
}

void PlotsPanel::showCut(const CutName& cut) {
    m_tiles.front()->cancelDrag();
    m_cut = cut;
    m_page->setCurrentText(cutPage);
    emit m_page->activated(m_page->currentIndex());
}

bool PlotsPanel::showsCut() const {
    return m_page->currentText() == cutPage;
}

void PlotsPanel::followEvent() {
    const std::shared_ptr<const Event>& event = model().state.snapshot().event;
    if (event && std::exchange(m_detector, event->detector) != event->detector) {
        m_layer->clear();
        for (const Layer& layer : m_detector->layers)
            m_layer->addItem(toQString(layer.name));
    }
    const std::vector<PlotPage> pages = standardPages({});
    if (event && !m_isPageChosen)
        m_page->setCurrentIndex(
            static_cast<int>(std::ranges::find(pages, event->hasTruth(), &PlotPage::needsTruth) - pages.begin()));
    if (m_picked && m_picked->filter != model().scene.options().filter)
        m_picked.reset();
}

PlotPage PlotsPanel::page() const {
    const std::vector<PlotPage> pages =
        standardPages(m_layer->count() > 0 ? m_detector->layers[m_layer->currentIndex()] : Layer());
    if (m_page->currentIndex() < std::ssize(pages))
        return pages[m_page->currentIndex()];
    PlotPage own;
    for (const auto& stored : showsCut() ? QJsonArray() : m_own)
        own.plots.push_back(*ownPlot(stored));
    return own;
}

/// In as many columns as give the plots the best shape.
void PlotsPanel::arrange() {
    const int count = m_enlarged ? 1 : std::max(1, static_cast<int>(page().plots.size()));
    const auto sizeWith = [&](int columns) {
        return std::min(width() / 1.6 / columns, 1.0 * height() / std::ceil(1.0 * count / columns));
    };
    int columns = 1;
    for (int other = 2; other <= count; ++other)
        columns = sizeWith(other) > sizeWith(columns) ? other : columns;
    for (int place = 0; PlotTile* tile : m_tiles) {
        const bool isShown = m_enlarged ? tile == m_enlarged : place < count;
        m_grid->removeWidget(tile);
        if (isShown) {
            m_grid->addWidget(tile, place / columns, place % columns);
            ++place;
        }
        tile->setVisible(isShown);
    }
}

void PlotsPanel::resizeEvent(QResizeEvent*) {
    arrange();
}

void PlotsPanel::refresh() {
    if (!isVisible())
        return;
    followEvent();
    const PlotPage shown = page();
    const bool all = tables().coversAll();
    for (std::size_t k = 0; k < m_tiles.size(); ++k)
        m_tiles[k]->setSpec(k < shown.plots.size() ? std::optional(shown.plots[k]) : std::nullopt,
                            m_page->currentText() == ownPage);
    arrange();
    m_layer->setVisible(shown.isOfOneLayer);
    m_shift->setVisible(shown.isOfOneLayer);
    m_mask->setVisible(shown.isOfOneLayer);
    m_mask->setEnabled(pickedMask().has_value());
    m_ratio->setVisible(analysis().baselineChoice() && !showsCut());
    m_legend->setVisible(!shown.plots.empty());
    m_job.cancel();
    PlotTile& first = *m_tiles.front();
    first.setToolTip({});
    if (showsCut())
        m_histograms.show(first, m_cut, [&](PlotPicture& picture) { first.adjust(picture); });
    else if (shown.plots.empty())
        first.setMessage("Add a plot of any column with the button above.");

    std::vector<std::tuple<PlotTile*, PlotSpec, std::vector<PlotSource>>> wanted;
    QString legend;
    for (PlotTile* tile : std::span(m_tiles).first(shown.plots.size())) {
        const std::vector<PlotSource> sources = tables().sources(tile->spec()->table, all);
        if (sources.back().parts.empty() || (shown.needsTruth && !analysis().current().isScored())) {
            tile->setMessage(tables().whyNone(all && sources.back().parts.empty()));
            continue;
        }
        wanted.emplace_back(tile, *tile->spec(), sources);
        QString names;
        for (const PlotSource& source : sources)
            names += rich::tinted(source.role == SeriesRole::Baseline ? "○ " : "● ",
                                  seriesColour(source.role, Theme::current())) +
                     rich::escaped(source.name) + " &nbsp; ";
        names +=
            rich::muted("in " + tables().coverage(tile->spec()->table, all) + ". Click a bin, or drag over a range.");
        legend = names.size() > legend.size() ? names : legend;
    }
    m_legend->setText(legend);
    m_job.start(
        [this, wanted](const std::stop_token& stop) {
            std::vector<std::function<void()>> showings;
            for (const auto& [tile, spec, sources] : wanted) {
                try {
                    showings.emplace_back(
                        [this, tile, plot = stop.stop_requested() ? Plot() : makePlot(spec, sources)] {
                            show(*tile, plot);
                        });
                } catch (const Error& error) {
                    showings.emplace_back([tile, problem = toQString(error.what())] { tile->setMessage(problem); });
                }
            }
            return [showings] { std::ranges::for_each(showings, [](const auto& each) { each(); }); };
        },
        [this](const QString& problem) { emit model().state.failed(problem); });
}

void PlotsPanel::show(PlotTile& tile, const Plot& plot) const {
    if (plot.isEmpty())
        return tile.setMessage(toQString(plot.title) + ": too few rows have a value.");
    PlotPicture picture{.plot = plot, .withLegend = false, .withRatio = m_ratio->isChecked()};
    if (m_picked && m_picked->spec.title == tile.spec()->title) {
        picture.range = m_picked->x;
        picture.rangeInY = m_picked->y;
    }
    tile.adjust(picture);
    tile.setPicture(std::move(picture));
}

void PlotsPanel::pick(const PlotTile& tile, BinRange x, std::optional<BinRange> y) {
    if (!tile.spec())
        return;
    const PlotSpec& spec = *tile.spec();
    const Plot& plot = tile.picture().plot;
    const auto edges = [](const Binning& bins, BinRange range) {
        return std::pair(bins.valueAt(range.first), bins.valueAt(range.last + 1));
    };
    const std::string filter = filterOfBins(spec, plot, x, y);
    const bool isAgain = m_picked && m_picked->filter == filter;
    m_picked = {spec, filter, edges(plot.xBins(), x), y ? std::optional(edges(plot.map->yBins, *y)) : std::nullopt};
    if (spec.x.column == "layer" && !plot.xNames.empty())
        m_layer->setCurrentText(toQString(plot.xNames[x.first]));
    model().state.attempt([&] { tables().setFocus(spec.table, isAgain ? "" : filter); });
    refreshSoon();
}

std::optional<Mask> PlotsPanel::pickedMask() const {
    return m_picked ? maskOf(*m_picked, m_layer->currentText().toStdString()) : std::nullopt;
}

void PlotsPanel::exportPlot(const PlotTile& tile) {
    if (!tile.message().isEmpty())
        return;
    PlotPicture picture = tile.picture();
    picture.withLegend = true;
    if (tile.spec())
        picture.plot.title += ", " + tables().coverage(tile.spec()->table, tables().coversAll()).toStdString();
    QFileDialog dialog(this, "Export the plot");
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setNameFilters({"PDF drawing (*.pdf)", "PNG picture (*.png)", "CSV table (*.csv)"});
    dialog.setDefaultSuffix("pdf");
    dialog.selectFile("plot");
    connect(&dialog, &QFileDialog::filterSelected, &dialog,
            [&dialog](const QString& filter) { dialog.setDefaultSuffix(filter.left(3).toLower()); });
    if (dialog.exec() == QDialog::Accepted)
        model().state.attempt([&] { savePlot(toPath(dialog.selectedFiles().front()), picture); });
}

} // namespace tracklens::gui
