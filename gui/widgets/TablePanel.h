#pragma once

#include "gui/model/Model.h"
#include "gui/model/ObjectTableModel.h"

#include <QWidget>

class QCheckBox;
class QLabel;
class QLineEdit;
class QTableView;

namespace tracklens::gui {

/// A table with its filter, tied to the selection. While hidden it does no work.
/// Its widgets are named "ID table", "ID filter" and so on, where ID is the table's name.
class TablePanel : public QWidget {
    Q_OBJECT

public:
    TablePanel(TableKind kind, Model& model);

    TableKind kind() const { return m_kind; }
    QString title() const;
    void setFilter(const QString& filter);
    QString filter() const;
    /// The rows of the shown event that pass the filters, as CSV.
    std::string csvOfThisEvent();

signals:
    /// `own` are the table's own entries for that menu.
    void menuWanted(const QPoint& onScreen, const QList<QAction*>& own);

protected:
    void showEvent(QShowEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    struct Request {
        TableParts parts;
        bool all = false;
        std::string filter;
        std::pair<TableKind, std::string> focus;
        std::size_t sortColumn = 0;
        bool descending = false;

        bool operator==(const Request&) const = default;
    };

    void setUpView();
    QLayout* makeBar();
    bool isOfBaseline() const;
    Request request(bool all);
    std::function<TableView()> workFor(const Request& wanted) const;
    void refresh();
    void show(TableView view);
    void applyFilter();
    void fitColumns();
    void showCount();
    void showSelection(bool scroll);
    void selectRows();
    std::vector<int> selectedRows() const;
    void copyRows();
    void saveRows();

    TableKind m_kind;
    Model& m_model;
    ObjectTableModel* m_tableModel;
    QTableView* m_view;
    QLineEdit* m_filter;
    QLabel* m_count;
    QCheckBox* m_baseline;
    std::string m_validFilter;
    std::size_t m_sortColumn = 0; ///< into DataTable::columns
    bool m_descending = false;
    std::optional<Request> m_requested;
    bool m_selecting = false; ///< the view's selection and the state's are being made equal
    Job m_job{m_model.state.tasks(), Need::Figures};
    Job m_saving{m_model.state.tasks(), Need::Figures};
};

} // namespace tracklens::gui
