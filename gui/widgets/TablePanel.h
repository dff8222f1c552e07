#pragma once

#include "gui/model/ObjectTableModel.h"
#include "gui/model/SceneState.h"

#include <QWidget>

class QLabel;
class QLineEdit;
class QTableView;

namespace tracklens::gui {

/// A table with its filter, tied to the selection. While hidden it does no work.
/// Its widgets are named "ID table" and "ID filter".
class TablePanel : public QWidget {
    Q_OBJECT

public:
    TablePanel(const TableSpec& spec, SceneState& scene);

    /// Brought up to date with the snapshot first.
    const ObjectTableModel& model();
    void setFilter(const QString& filter);
    QString filter() const;
    /// To be called when the columns would give other values for the same snapshot.
    void invalidate();

signals:
    /// `own` is the table's own entry for that menu.
    void menuWanted(const QPoint& onScreen, QAction* own);

protected:
    void showEvent(QShowEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void applyFilter();
    void fitColumns();
    void showCount();
    void showSelection(bool scroll);
    void selectRows();
    std::vector<int> selectedRows() const;

    SceneState& m_scene;
    ObjectTableModel* m_model;
    QTableView* m_view;
    QLineEdit* m_filter;
    QLabel* m_count;
    bool m_stale = true;
    bool m_selecting = false; ///< the view's selection and the state's are being made equal
};

} // namespace tracklens::gui
