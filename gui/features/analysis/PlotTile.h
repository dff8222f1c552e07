#pragma once

#include "engine/analysis/plots/TablePlots.h"
#include "gui/widgets/PlotWidget.h"

class QMenu;

namespace tracklens::gui {

/// One plot of the grid, with the user's choice of its bins and scales. Its menu is named "NAME menu".
class PlotTile : public PlotWidget {
    Q_OBJECT

public:
    explicit PlotTile(const QString& name);

    /// Forgets those choices if it is another plot. Without a spec, it shows a cut's histogram.
    void setSpec(const std::optional<PlotSpec>& spec, bool isRemovable);
    /// With the bins that the user chose.
    const std::optional<PlotSpec>& spec() const { return m_spec; }
    void adjust(PlotPicture& picture) const;

signals:
    void choicesChanged();
    void enlargeWanted();
    void removalWanted();
    void exportWanted();

protected:
    void resizeEvent(QResizeEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void setBins(const Binning& bins);
    void updateMenu();

    std::optional<PlotSpec> m_spec;
    std::optional<PlotSpec> m_usual;
    std::optional<bool> m_logX;
    std::optional<bool> m_logY;
    bool m_isRemovable = false;
    QMenu* m_menu;
    QWidget* m_button;
    QList<QAction*> m_binActions;
    QAction* m_logXAction = nullptr;
    QAction* m_logYAction = nullptr;
    QAction* m_remove = nullptr;
};

} // namespace tracklens::gui
