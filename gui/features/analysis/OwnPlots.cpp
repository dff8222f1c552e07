#include "gui/features/analysis/OwnPlots.h"

#include "engine/analysis/plots/StandardPlots.h"
#include "engine/analysis/tables/ObjectTables.h"
#include "gui/model/Text.h"

#include <QMenu>

namespace tracklens::gui {

std::optional<PlotSpec> ownPlot(const QJsonValue& stored) {
    const std::optional<TableKind> table = parseTableKind(stored["table"].toString().toStdString());
    const std::string column = stored["column"].toString().toStdString();
    if (!table || !emptyTable(*table)->find(column))
        return std::nullopt;
    return stored["shows"] == "count"       ? histogramOf(*table, column)
           : *table == TableKind::Particles ? std::optional(efficiencyAgainst(column))
           : *table == TableKind::Tracks    ? std::optional(rateAgainst(TrackKind::Fake, column))
                                            : std::nullopt;
}

void addOwnPlotMenus(QMenu& menu, const std::function<void(const QJsonObject&)>& add) {
    const auto addColumns = [&](const QString& title, TableKind table, const char* shows) {
        QMenu* columns = menu.addMenu(title);
        // Filled only while it is open: there are some hundred columns.
        QObject::connect(columns, &QMenu::aboutToShow, columns, [=] {
            columns->clear();
            for (const DataColumn& column : emptyTable(table)->columns) {
                const QJsonObject stored{
                    {"table", toQString(tableName(table))}, {"column", toQString(column.key)}, {"shows", shows}};
                if (column.isListed && column.key != "reason" && !column.key.ends_with("_id"))
                    columns->addAction(toQString(column.title), columns, [add, stored] { add(stored); });
            }
        });
    };
    addColumns("Efficiency against", TableKind::Particles, "share");
    addColumns("Fake rate against", TableKind::Tracks, "share");
    menu.addSeparator();
    for (const std::string_view name : std::span(tableNames).first(tableNames.size() - 1))
        addColumns("Histogram of the " + toQString(name), *parseTableKind(name), "count");
}

} // namespace tracklens::gui
