#include "gui/features/playback/FitPanel.h"

#include "gui/model/Text.h"
#include "gui/widgets/Theme.h"
#include "gui/widgets/Widgets.h"
#include "render/playback/RiemannScene.h"

#include <QButtonGroup>
#include <QMouseEvent>
#include <QPainter>

namespace tracklens::gui {

class FitPanel::Canvas : public QWidget {
public:
    explicit Canvas(FitPicture& picture) : m_picture(picture) {
        setObjectName("fit picture");
        setAccessibleName("Inside the fit");
        setFocusPolicy(Qt::StrongFocus);
    }

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        if (m_picture.anatomy.valid())
            return paintFitPicture(painter, rect(), m_picture, Theme::current());
        painter.setPen(Theme::current().muted);
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, accessibleDescription());
    }

    void mousePressEvent(QMouseEvent* event) override { m_pointer = event->position(); }

    void mouseMoveEvent(QMouseEvent* event) override {
        turn(event->position() - std::exchange(m_pointer, event->position()));
    }

    void mouseDoubleClickEvent(QMouseEvent*) override { look(riemannCamera(m_picture.anatomy)); }

    void wheelEvent(QWheelEvent* event) override {
        look(viewport().zoomed(std::pow(1.2, event->angleDelta().y() / 120.0), {width() / 2.0, height() / 2.0}));
    }

    void keyPressEvent(QKeyEvent* event) override {
        const int key = event->key();
        const QPoint step((key == Qt::Key_Right) - (key == Qt::Key_Left), (key == Qt::Key_Down) - (key == Qt::Key_Up));
        if (step.isNull())
            QWidget::keyPressEvent(event);
        else
            turn(20 * step);
    }

private:
    Viewport viewport() const { return {ViewKind::Space, m_picture.camera, 1.0 * width(), 1.0 * height()}; }
    void turn(QPointF by) { look(viewport().orbited({by.x(), by.y()})); }

    void look(const Camera& camera) {
        if (m_picture.page == FitPage::Riemann)
            m_picture.camera = camera;
        update();
    }

    FitPicture& m_picture;
    QPointF m_pointer;
};

FitPanel::FitPanel(AppState& state, ViewState& views)
    : m_state(state), m_pages(new QButtonGroup(this)), m_reachName(makeLabel("Whole circle", "muted")),
      m_reach(new QSlider(Qt::Horizontal)), m_canvas(new Canvas(m_picture)) {
    setObjectName("fits");
    auto* top = new QHBoxLayout;
    for (const char* name : {"Riemann circle", "s–z line", "Broken Line"}) { // by FitPage
        auto* button = new QToolButton;
        button->setText(name);
        button->setObjectName(QString("fit page ") + name);
        button->setCheckable(true);
        button->setFocusPolicy(Qt::TabFocus);
        m_pages->addButton(button, static_cast<int>(m_pages->buttons().size()));
        top->addWidget(button);
    }
    top->addStretch();
    m_reach->setObjectName("fit reach");
    m_reach->setAccessibleName("From the hits to the whole circle");
    m_reach->setToolTip(m_reach->accessibleName());
    m_reach->setRange(0, 100);
    m_reach->setMaximumWidth(140);
    top->addWidget(m_reach);
    top->addWidget(m_reachName);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 4, 8, 4);
    layout->setSpacing(4);
    layout->addLayout(top);
    layout->addWidget(m_canvas, 1);

    connect(m_pages, &QButtonGroup::idClicked, this,
            [&views](int page) { views.setFitPage(static_cast<FitPage>(page)); });
    connect(m_reach, &QSlider::valueChanged, this, [this](int value) {
        m_picture.reach = value / 100.0;
        m_canvas->update();
    });
    connect(&m_state.selection(), &SelectionState::changed, this, &FitPanel::refresh);
    connect(&views, &ViewState::layoutChanged, this, [this, &views] { showPage(views.fitPage()); });
    showPage(views.fitPage());
}

void FitPanel::showPage(FitPage page) {
    m_picture.page = page;
    m_pages->button(static_cast<int>(page))->setChecked(true);
    m_reach->setVisible(page == FitPage::Riemann);
    m_reachName->setVisible(page == FitPage::Riemann);
    m_canvas->update();
}

void FitPanel::showEvent(QShowEvent*) {
    refresh();
}

void FitPanel::refresh() {
    m_picture.anatomy = {};
    if (!isVisible())
        return;
    m_canvas->update();
    m_canvas->setAccessibleDescription("Select a track to look inside its fits.");
    const Snapshot& snapshot = m_state.snapshot();
    const std::vector<ObjectRef>& selected = m_state.selection().objects();
    ObjectRef track = selected.empty() ? ObjectRef() : selected.back();
    if (track.kind == ObjectKind::Particle) {
        const std::vector<Index> tracks = tracksOf(snapshot, track);
        track = tracks.empty() ? ObjectRef() : ObjectRef{ObjectKind::Track, tracks.front()};
    }
    if (track.kind != ObjectKind::Track)
        return;
    const std::vector<Index> hits = hitsOf(snapshot, track);
    m_picture.anatomy = FitInspector(snapshot.event, snapshot.settings).anatomy(hits);
    m_picture.name = QString("Track %1").arg(track.index);
    m_picture.layers.clear();
    for (const FittedHit& hit : m_picture.anatomy.hits)
        m_picture.layers << toQString(snapshot.event->detector->layers[snapshot.event->hits[hit.hit].layer].name);
    if (std::exchange(m_hits, hits) != hits)
        m_picture.camera = riemannCamera(m_picture.anatomy);
    m_canvas->setAccessibleDescription(m_picture.anatomy.valid()
                                           ? fitSentence(m_picture)
                                           : "The hits of this n-tuplet define no helix, so there is no fit to show.");
}

} // namespace tracklens::gui
