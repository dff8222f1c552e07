#include "gui/features/files/FileActions.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLabel>
#include <QPushButton>
#include <QSpinBox>

#include <bit>

namespace tracklens::gui {
namespace {

template <class Widget>
Widget* addField(QFormLayout* form, const QString& label) {
    auto* widget = new Widget;
    widget->setObjectName("export " + label.toLower());
    form->addRow(label, widget);
    return widget;
}

QSpinBox* addSide(QFormLayout* form, const QString& label, int pixels) {
    auto* side = addField<QSpinBox>(form, label);
    side->setRange(smallestExportSide, largestExportSide);
    side->setValue(pixels);
    side->setSuffix(" pixels");
    return side;
}

} // namespace

std::optional<ExportRequest> askWhatToExport(Model& model, Shell& shell) {
    QDialog dialog(&shell.window());
    dialog.setWindowTitle("Export");
    auto* form = new QFormLayout(&dialog);
    form->setSizeConstraint(QLayout::SetFixedSize);
    auto* format = addField<QComboBox>(form, "Format");
    for (const ExportFormat& each : exportFormats)
        format->addItem(QString("%1 (%2)").arg(each.title, each.extension));
    auto* view = addField<QComboBox>(form, "View");
    for (const ViewKind kind : allViews)
        view->addItem(viewTitle(kind));
    view->setCurrentIndex(std::countr_zero(model.views.shownViews()));
    const QSpinBox* width = addSide(form, "Width", ExportRequest().size.width());
    const QSpinBox* height = addSide(form, "Height", ExportRequest().size.height());
    auto* table = addField<QComboBox>(form, "Table");
    for (const TablePanel* panel : shell.panels().tables())
        table->addItem(panel->objectName());
    auto* note = new QLabel;
    note->setProperty("tone", "muted");
    form->addRow(note);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    buttons->button(QDialogButtonBox::Ok)->setText("Export…");
    form->addRow(buttons);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);

    const auto content = [&] { return exportFormats[format->currentIndex()].content; };
    const auto showFields = [&] {
        for (const int row : {1, 2, 3})
            form->setRowVisible(row, content() <= ExportContent::Drawing);
        form->setRowVisible(table, content() == ExportContent::Table);
        note->setText(content() == ExportContent::Table   ? "The rows that pass the table's filter, in its order."
                      : content() == ExportContent::Scene ? "The objects that the 3D view shows."
                                                          : "With the view's camera, theme and selection.");
    };
    QObject::connect(format, &QComboBox::currentIndexChanged, &dialog, showFields);
    showFields();
    if (dialog.exec() != QDialog::Accepted)
        return std::nullopt;
    const std::string part = content() == ExportContent::Table   ? "-" + table->currentText().toStdString() + "-table"
                             : content() == ExportContent::Scene ? ""
                                                                 : "-" + std::string(viewNames[view->currentIndex()]);
    return ExportRequest{model.state.snapshot().event->name + part + exportFormats[format->currentIndex()].extension,
                         allViews[view->currentIndex()],
                         {width->value(), height->value()},
                         table->currentText()};
}

} // namespace tracklens::gui
