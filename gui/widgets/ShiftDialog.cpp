#include "gui/widgets/ShiftDialog.h"

#include "gui/widgets/Widgets.h"

#include <QComboBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QSpinBox>

namespace tracklens::gui {

void askToShiftLayer(AppState& state, QWidget* parent, Index layer) {
    constexpr std::array axes{std::pair("x", &Vector3::x), std::pair("y", &Vector3::y), std::pair("z", &Vector3::z)};
    constexpr float micronsPerCm = 1e4;
    QDialog dialog(parent);
    dialog.setWindowTitle("Shift a layer");
    auto* form = new QFormLayout(&dialog);
    auto* name = new QComboBox;
    name->setObjectName("shift layer");
    for (const Layer& each : state.currentEvent()->detector->layers)
        name->addItem(toQString(each.name));
    form->addRow("Layer", name);
    std::array<QSpinBox*, axes.size()> boxes{};
    for (std::size_t k = 0; k < axes.size(); ++k) {
        form->addRow(QString("Move in ") + axes[k].first, boxes[k] = new QSpinBox);
        boxes[k]->setObjectName(QString("shift ") + axes[k].first);
        boxes[k]->setRange(-50'000, 50'000);
        boxes[k]->setSingleStep(10);
        boxes[k]->setSuffix(" µm");
    }
    form->addRow(makeLabel("A layer that is off by (x, y, z) has the residuals y cos φ − x sin φ\n"
                           "in rφ, and z in z. To undo that, give the opposite.\nThe values here are the whole shift.",
                           "muted"));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    form->addRow(buttons);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);

    const auto isOwn = [&](const Mask& mask) {
        return mask.kind == MaskKind::Shift && toQString(mask.owner) == name->currentText();
    };
    const auto showPresent = [&] {
        for (std::size_t k = 0; k < axes.size(); ++k) {
            float sum = 0;
            for (const Mask& mask : state.cuts().masks())
                sum += isOwn(mask) ? mask.shift.*axes[k].second : 0;
            boxes[k]->setValue(qRound(micronsPerCm * sum));
        }
    };
    name->setCurrentIndex(static_cast<int>(layer));
    showPresent();
    QObject::connect(name, &QComboBox::currentIndexChanged, &dialog, showPresent);
    if (dialog.exec() != QDialog::Accepted)
        return;
    std::vector<Mask> masks = state.cuts().masks();
    std::erase_if(masks, isOwn);
    Mask shift{MaskKind::Shift, name->currentText().toStdString()};
    for (std::size_t k = 0; k < axes.size(); ++k)
        shift.shift.*axes[k].second = static_cast<float>(boxes[k]->value()) / micronsPerCm;
    if (shift.shift != Vector3())
        masks.push_back(shift);
    state.attempt([&] { state.cuts().changeMasks(masks, "shifting " + name->currentText()); });
}

} // namespace tracklens::gui
