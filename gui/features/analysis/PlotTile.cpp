#include "gui/features/analysis/PlotTile.h"

#include "gui/widgets/Widgets.h"

#include <QMenu>
#include <QWheelEvent>

namespace tracklens::gui {

PlotTile::PlotTile(const QString& name) : m_menu(new QMenu(this)) {
    setObjectName(name);
    m_menu->setObjectName(name + " menu");
    auto* button = new QToolButton(this);
    button->setText("⋯");
    button->setToolTip("Bins, scales and export. The wheel zooms.");
    button->setFixedSize(20, 18);
    button->setPopupMode(QToolButton::InstantPopup);
    button->setMenu(m_menu);
    m_button = button;

    const auto add = [&](const QString& text, const std::function<void()>& act) {
        return addNamedAction(*m_menu, text, {}, act);
    };
    const auto rebin = [this](double factor) {
        Binning bins = picture().plot.xBins();
        bins.count = static_cast<int>(std::ceil(factor * bins.count));
        setBins(bins);
    };
    add("Enlarge this plot, or show all", [this] { emit enlargeWanted(); });
    m_binActions = {add("Finer bins", [rebin] { rebin(2); }), add("Coarser bins", [rebin] { rebin(0.5); }),
                    add("Usual range and bins", [this] {
                        m_spec = m_usual;
                        emit choicesChanged();
                    })};
    m_logXAction = add("Logarithmic x", [this] {
        const Plot& plot = picture().plot;
        if (m_spec)
            return setBins({plot.xLow, plot.xHigh, plot.binCount, !plot.logX});
        m_logX = !plot.logX;
        emit choicesChanged();
    });
    m_logYAction = add("Logarithmic y", [this] {
        m_logY = !picture().plot.logY;
        emit choicesChanged();
    });
    add("Export the plot…", [this] { emit exportWanted(); });
    m_remove = add("Remove the plot", [this] { emit removalWanted(); });
    m_logXAction->setCheckable(true);
    m_logYAction->setCheckable(true);
    connect(m_menu, &QMenu::aboutToShow, this, &PlotTile::updateMenu);
}

void PlotTile::updateMenu() {
    const Plot& plot = picture().plot;
    for (QAction* action : m_binActions)
        action->setEnabled(plot.binCount > 0 && plot.xNames.empty());
    m_logXAction->setEnabled(plot.xLow > 0);
    m_logXAction->setChecked(plot.logX);
    m_logYAction->setEnabled(!plot.map);
    m_logYAction->setChecked(plot.logY);
    m_remove->setVisible(m_isRemovable);
}

void PlotTile::setSpec(const std::optional<PlotSpec>& spec, bool isRemovable) {
    m_isRemovable = isRemovable;
    if (std::exchange(m_usual, spec) == spec)
        return;
    cancelDrag(); // the keyboard can choose while the mouse is down
    m_spec = spec;
    m_logX = m_logY = std::nullopt;
    setMessage("…");
}

void PlotTile::adjust(PlotPicture& picture) const {
    picture.plot.logX = m_logX.value_or(picture.plot.logX) && picture.plot.xLow > 0;
    picture.plot.logY = m_logY.value_or(picture.plot.logY) && !picture.plot.map;
}

void PlotTile::setBins(const Binning& bins) {
    constexpr int mostBins = 2000;
    const bool isUsable = bins.count >= 1 && bins.count <= mostBins && bins.high < 1e30 &&
                          bins.low > (bins.logarithmic ? 1e-30 : -1e30) &&
                          bins.high - bins.low > 1e-5 * std::abs(bins.high);
    if (!m_spec || !picture().plot.xNames.empty() || !isUsable)
        return;
    m_spec->x.bins = bins;
    emit choicesChanged();
}

void PlotTile::resizeEvent(QResizeEvent*) {
    m_button->move(width() - m_button->width(), 2);
}

/// Bins are dropped or added at the ends, so that those between keep their edges.
void PlotTile::wheelEvent(QWheelEvent* event) {
    if (!m_spec || picture().plot.binCount == 0 || event->angleDelta().y() == 0)
        return event->ignore();
    const Binning bins = m_spec->x.bins.value_or(picture().plot.xBins());
    const double share = std::clamp((event->position().x() - xAxis().from) / (xAxis().to - xAxis().from), 0.0, 1.0);
    const int dropped = event->angleDelta().y() > 0 ? bins.count / 3 : -(bins.count + 1) / 2;
    const auto first = static_cast<int>(std::lround(share * dropped));
    setBins({bins.valueAt(first), bins.valueAt(first + bins.count - dropped), bins.count - dropped, bins.logarithmic});
}

void PlotTile::contextMenuEvent(QContextMenuEvent* event) {
    m_menu->popup(event->globalPos());
}

} // namespace tracklens::gui
