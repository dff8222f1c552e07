#include "gui/features/files/FileActions.h"

#include <QButtonGroup>
#include <QCheckBox>
#include <QDialog>
#include <QDialogButtonBox>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <QVBoxLayout>

namespace tracklens::gui {

std::vector<std::string> askForCollections(std::vector<HitCollection> offered, Shell& shell) {
    QDialog dialog(&shell.window());
    dialog.setWindowTitle("Hit collections");
    dialog.setObjectName("hit collections");
    auto* list = new QWidget;
    auto* rows = new QVBoxLayout(list);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    QButtonGroup boxes;
    // Those of ACTS are the same hits at different steps.
    boxes.setExclusive(std::ranges::count(offered, "spacepoints", &HitCollection::name) +
                           std::ranges::count(offered, "measurements", &HitCollection::name) >
                       0);
    for (HitCollection& collection : offered) {
        auto* box = new QCheckBox(toQString(collection.name).replace("&", "&&"));
        box->setObjectName(toQString(collection.name));
        box->setChecked(collection.isUsed);
        boxes.addButton(box);
        rows->addWidget(box);
        QObject::connect(box, &QCheckBox::toggled, &dialog, [&, buttons](bool on) {
            collection.isUsed = on;
            buttons->button(QDialogButtonBox::Ok)->setEnabled(std::ranges::any_of(offered, &HitCollection::isUsed));
        });
    }
    rows->addStretch();
    auto* scroll = new QScrollArea;
    scroll->setWidget(list);
    scroll->setWidgetResizable(true);
    auto* layout = new QVBoxLayout(&dialog);
    layout->addWidget(new QLabel("The events are read again, with the hits of these collections."));
    layout->addWidget(scroll);
    layout->addWidget(buttons);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, &QDialog::accept);
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    if (dialog.exec() != QDialog::Accepted)
        return {};
    std::vector<std::string> chosen;
    for (const HitCollection& collection : offered) {
        if (collection.isUsed)
            chosen.push_back(collection.name);
    }
    return chosen;
}

} // namespace tracklens::gui
