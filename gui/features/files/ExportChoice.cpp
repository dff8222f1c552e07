#include "gui/features/files/FileActions.h"

#include <QCheckBox>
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
    side->setKeyboardTracking(false);
    side->setSuffix(" pixels");
    return side;
}

QCheckBox* addCheckBox(QFormLayout* form, const QString& text, bool isChecked) {
    auto* box = new QCheckBox(text);
    box->setObjectName("export " + text);
    box->setChecked(isChecked);
    form->addRow({}, box);
    return box;
}

} // namespace

std::optional<ExportRequest> askWhatToExport(Model& model, Shell& shell) {
    QDialog dialog(&shell.window());
    dialog.setWindowTitle("Export");
    auto* layout = new QHBoxLayout(&dialog);
    layout->setSizeConstraint(QLayout::SetFixedSize);
    auto* form = new QFormLayout;
    auto* preview = new QLabel;
    preview->setObjectName("export preview");
    preview->setFixedSize(640, 400);
    preview->setAlignment(Qt::AlignCenter);
    preview->setTextFormat(Qt::PlainText);
    preview->setWordWrap(true);
    layout->addLayout(form);
    layout->addWidget(preview);
    auto* format = addField<QComboBox>(form, "Format");
    for (const ExportFormat& each : exportFormats)
        format->addItem(QString("%1 (%2)").arg(each.title, each.extension));
    auto* view = addField<QComboBox>(form, "View");
    for (const ViewKind kind : allViews)
        view->addItem(viewTitle(kind));
    view->setCurrentIndex(std::countr_zero(model.views.shownViews()));
    const QSpinBox* width = addSide(form, "Width", ExportRequest().size.width());
    const QSpinBox* height = addSide(form, "Height", ExportRequest().size.height());
    const QCheckBox* caption = addCheckBox(form, "Caption", true);
    const QCheckBox* names = addCheckBox(form, "Layer names", model.scene.options().detector.layerNames);
    const QCheckBox* guides = addCheckBox(form, "η guides in r–z", model.scene.options().etaGuides);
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
        for (const int row : {1, 2, 3, 4, 5, 6})
            form->setRowVisible(row, content() <= ExportContent::Drawing);
        form->setRowVisible(table, content() == ExportContent::Table);
        note->setText(content() == ExportContent::Table   ? "The rows that pass the table's filter, in its order."
                      : content() == ExportContent::Scene ? "The objects that the 3D view shows."
                                                          : "With the view's camera, theme and selection.");
    };
    const auto request = [&] {
        const std::string part = content() == ExportContent::Table ? "-" + table->currentText().toStdString() + "-table"
                                 : content() == ExportContent::Scene
                                     ? ""
                                     : "-" + std::string(viewNames[view->currentIndex()]);
        return ExportRequest{model.state.snapshot().event->name + part +
                                 exportFormats[format->currentIndex()].extension,
                             allViews[view->currentIndex()],
                             {width->value(), height->value()},
                             table->currentText(),
                             caption->isChecked()};
    };
    const auto update = [&] {
        showFields();
        model.scene.change([&](SceneOptions& options) {
            options.detector.layerNames = names->isChecked();
            options.etaGuides = guides->isChecked();
        });
        preview->setVisible(content() <= ExportContent::Drawing);
        try {
            if (!preview->isHidden())
                preview->setPixmap(QPixmap::fromImage(previewOf(model, shell.panels(), request(), preview->size())));
        } catch (const Error& error) {
            preview->setText(QString::fromUtf8(error.what()));
        }
    };
    for (const QComboBox* choice : {format, view})
        QObject::connect(choice, &QComboBox::currentIndexChanged, &dialog, update);
    for (const QSpinBox* side : {width, height})
        QObject::connect(side, &QSpinBox::valueChanged, &dialog, update);
    for (const QCheckBox* box : {caption, names, guides})
        QObject::connect(box, &QCheckBox::toggled, &dialog, update);
    update();
    return dialog.exec() == QDialog::Accepted ? std::optional(request()) : std::nullopt;
}

} // namespace tracklens::gui
