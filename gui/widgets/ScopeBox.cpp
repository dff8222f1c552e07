#include "gui/widgets/ScopeBox.h"

#include "gui/widgets/Widgets.h"

#include <QComboBox>
#include <QGridLayout>
#include <QProgressBar>
#include <QToolButton>

namespace tracklens::gui {

QWidget* makeScopeBox(const QString& name, Model& model) {
    auto* box = new QWidget;
    QComboBox* scope = makeComboBox(name + " scope", "Which events", {"This event", "All events"});
    auto* progress = new QProgressBar;
    progress->setObjectName(name + " progress");
    progress->setTextVisible(false);
    progress->setFixedHeight(3);
    progress->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    auto* stop = new QToolButton;
    stop->setObjectName(name + " stop");
    auto* layout = new QGridLayout(box);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addWidget(scope, 0, 0);
    layout->addWidget(progress, 0, 0, Qt::AlignBottom);
    layout->addWidget(stop, 0, 1);

    const auto update = [=, &model] {
        const SampleState& sample = model.sample;
        const auto total = static_cast<int>(model.state.events().sources().size());
        const bool isPartial = model.tables.coversAll() && (sample.isBusy() || sample.isStopped());
        scope->setEnabled(total > 1);
        scope->setCurrentIndex(model.tables.coversAll() ? 1 : 0);
        progress->setVisible(isPartial);
        progress->setRange(0, std::max(total, 1));
        progress->setValue(sample.eventsDone());
        // A short run would only make the button flicker.
        stop->setVisible(isPartial && (total > 32 || sample.isStopped()));
        stop->setText(sample.isStopped() ? "Go on" : "Stop");
        stop->setToolTip(countText(sample.eventsDone()) + " of " + countText(total) + " events are done");
    };
    QObject::connect(scope, &QComboBox::activated, box, [&model](int index) { model.tables.setCoversAll(index == 1); });
    QObject::connect(stop, &QToolButton::clicked, box,
                     [&sample = model.sample] { sample.isStopped() ? sample.resume() : sample.stop(); });
    QObject::connect(&model.tables, &TableState::changed, box, update);
    QObject::connect(&model.sample, &SampleState::progressed, box, update);
    update();
    return box;
}

} // namespace tracklens::gui
