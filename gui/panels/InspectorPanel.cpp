#include "gui/panels/InspectorPanel.h"

#include "gui/panels/Descriptions.h"
#include "gui/style/Theme.h"

#include <QScrollBar>
#include <QTextBrowser>
#include <QToolButton>
#include <QVBoxLayout>

namespace tracklens {

InspectorPanel::InspectorPanel(SceneState& scene)
    : m_scene(scene), m_layout(new QVBoxLayout(this)), m_text(new QTextBrowser),
      m_back(makeIconButton("previous", "Back to what was inspected before", "inspector back")) {
    m_text->setObjectName("inspector");
    m_text->setOpenLinks(false);
    m_text->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_text->setFrameShape(QFrame::NoFrame);
    m_text->setStyleSheet("QTextBrowser { background: transparent; }");
    m_text->document()->setDocumentMargin(7);
    m_layout->setContentsMargins({});
    m_layout->addWidget(m_text, 1);
    m_back->setEnabled(false);

    AppState& state = scene.state();
    connect(&state, &AppState::selectionChanged, this, &InspectorPanel::refresh);
    // Otherwise a new snapshot is on its way, and the page is rewritten then.
    const auto refreshIfIdle = [this, &state] {
        if (!state.isBusy())
            refresh();
    };
    connect(&state, &AppState::findingsChanged, this, refreshIfIdle);
    connect(&state, &AppState::surveyChanged, this, refreshIfIdle);
    connect(&scene, &SceneState::optionsChanged, this, &InspectorPanel::refresh);
    connect(m_text, &QTextBrowser::anchorClicked, this, &InspectorPanel::followLink);
    connect(m_text, &QTextBrowser::highlighted, this,
            [this](const QUrl& url) { m_scene.setHovered(linkedObject(url)); });
    connect(m_back, &QToolButton::clicked, this, [this] {
        std::vector<Anchor> anchors = std::move(m_history.back());
        m_history.pop_back();
        m_scene.state().selectAnchors(std::move(anchors));
    });
}

void InspectorPanel::addText(std::function<QString()> text, std::function<void(const QUrl&)> followLink) {
    m_extraTexts.push_back(std::move(text));
    if (followLink)
        m_linkFollowers.push_back(std::move(followLink));
}

void InspectorPanel::addPage(QWidget* page) {
    m_layout->insertWidget(m_layout->count() - 1, page);
}

void InspectorPanel::refresh() {
    const AppState& state = m_scene.state();
    if (std::exchange(m_event, state.snapshot().event) != state.snapshot().event)
        m_history.clear();
    m_back->setEnabled(!m_history.empty());
    if (!m_event)
        return;
    QString extra;
    for (const auto& text : m_extraTexts)
        extra += text();
    const QString html = "<style>a { text-decoration: none; color: " + Theme::current().accent.name() + "; }</style>" +
                         describeSelection(state, extra);
    if (html == m_html)
        return;
    // While a cut is dragged the page is rewritten, and should stay where it was scrolled to.
    const bool sameSelection = std::exchange(m_anchors, state.anchors()) == state.anchors();
    const int scrolled = sameSelection ? m_text->verticalScrollBar()->value() : 0;
    m_html = html;
    m_text->setHtml(html);
    m_text->verticalScrollBar()->setValue(scrolled);
}

void InspectorPanel::followLink(const QUrl& url) {
    AppState& state = m_scene.state();
    if (const ObjectRef object = linkedObject(url)) {
        m_history.push_back(state.anchors());
        m_scene.setHovered({});
        state.select({object});
    } else if (url.scheme() == "cut") {
        emit state.parameterWanted(url.path());
    } else {
        for (const auto& follower : m_linkFollowers)
            follower(url);
    }
}

} // namespace tracklens
