#include "gui/features/cuts/ElementChooser.h"

#include "gui/shell/Shell.h"
#include "gui/widgets/Theme.h"
#include "gui/widgets/Widgets.h"

#include <QCheckBox>
#include <QComboBox>
#include <QGridLayout>

namespace tracklens::gui {

QWidget* makeElementChooser(ElementState& elements, ParameterShape shape, const std::function<void()>& showMatrix) {
    const QString noun = shape == ParameterShape::PerPair ? "pair" : "layer";
    QComboBox* list = makeComboBox("chosen " + noun, "The " + noun + " whose cuts are shown");
    list->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    list->setMaxVisibleItems(25);
    ignoreWheel(list);
    QToolButton* matrix = makeIconButton("matrix", "Choose it in the matrix of layers", noun + " matrix");
    auto* tied = new QCheckBox;
    tied->setObjectName(noun + " tied");
    tied->setMinimumWidth(1);
    tied->setToolTip("A change here is also made at the opposite z, with the windows in z reflected");
    auto* chooser = new QWidget;
    auto* grid = new QGridLayout(chooser);
    grid->setContentsMargins(0, 0, 0, 4);
    grid->setSpacing(3);
    grid->addWidget(list, 0, 0);
    grid->addWidget(matrix, 0, 1);
    grid->addWidget(tied, 1, 0, 1, 2);
    grid->setColumnStretch(0, 1);

    QObject::connect(list, &QComboBox::activated, chooser, [&elements, shape](int at) { elements.choose(shape, at); });
    QObject::connect(matrix, &QToolButton::clicked, chooser, showMatrix);
    QObject::connect(tied, &QCheckBox::clicked, &elements, &ElementState::setTiesMirrors);
    const auto update = [=, &elements, listed = std::shared_ptr<const Detector>()]() mutable {
        const Index chosen = elements.chosen(shape);
        if (chosen == noIndex)
            return;
        const std::shared_ptr<const Detector>& detector = elements.state().currentEvent()->detector;
        if (std::exchange(listed, detector) != detector) {
            list->clear();
            const std::size_t count =
                shape == ParameterShape::PerPair ? detector->pairs.size() : detector->layers.size();
            for (Index element = 0; element < count; ++element)
                list->addItem(toQString(elementName(shape, *detector, element)));
        }
        list->setCurrentIndex(static_cast<int>(chosen));
        const Index mirror = mirrorElement(shape, *detector, chosen);
        tied->setHidden(mirror == noIndex || (mirror == chosen && shape == ParameterShape::PerLayer));
        tied->setChecked(elements.tiesMirrors());
        if (mirror != noIndex)
            tied->setText(mirror == chosen ? "Symmetric in z"
                                           : "Tied to " + toQString(elementName(shape, *detector, mirror)));
    };
    keepUpdated(elements, &ElementState::changed, *chooser, update);
    return chooser;
}

} // namespace tracklens::gui
