//! PAGE XML and ALTO.

use errata_core::import::SourceFormat;

use crate::support::{Folder, has_notice};

fn page(image: &str, body: &str) -> String {
    let namespace = "http://schema.primaresearch.org/PAGE/gts/pagecontent/2024-07-15";
    format!(
        "<PcGts xmlns='{namespace}'>\n<Page imageFilename='{image}' imageWidth='200' imageHeight='100'>{body}</Page></PcGts>"
    )
}

fn text(text: &str) -> String {
    format!("<TextEquiv><Unicode>{text}</Unicode></TextEquiv>")
}

fn page_of(image: &str, content: &str) -> String {
    page(image, &format!("<TextRegion><Coords points='1,1 9,1 9,9'/>{}</TextRegion>", text(content)))
}

fn alto(unit: &str, scale: u32, lines: &[&str]) -> String {
    let lines: String = lines.iter().map(|line| format!("<TextLine>{line}</TextLine>")).collect();
    let [width, height, x, y] = [200, 100, 20, 10].map(|length| length * scale);
    format!(
        "<alto xmlns='http://www.loc.gov/standards/alto/ns-v4#'><Description><MeasurementUnit>{unit}</MeasurementUnit>\
         </Description><Layout><Page WIDTH='{width}' HEIGHT='{height}'><PrintSpace>\
         <TextBlock HPOS='{x}' VPOS='{y}' WIDTH='{x}' HEIGHT='{y}'>{lines}</TextBlock></PrintSpace></Page></Layout></alto>"
    )
}

#[tokio::test(flavor = "multi_thread")]
async fn page_xml_is_read_in_its_order_from_every_level() {
    let folder = Folder::new();
    let words = ["总", "数", "is", "0"].map(|word| format!("<Word>{}</Word>", text(word))).concat();
    let cell = |place: &str, content| {
        format!("<TextRegion><Roles><TableCellRole {place}/></Roles>{}</TextRegion>", text(content))
    };
    let body = [
        "<ReadingOrder><OrderedGroup><RegionRefIndexed index='10' regionRef='words'/><OrderedGroupIndexed index='2'>\
         <RegionRefIndexed index='1' regionRef='lines'/><RegionRefIndexed index='0' regionRef='own'/>\
         </OrderedGroupIndexed></OrderedGroup></ReadingOrder>"
            .to_owned(),
        format!("<MathsRegion><TextRegion>{}</TextRegion></MathsRegion><MathsRegion/>", text("x^2")),
        format!("<TextRegion id='words'><TextLine>{words}</TextLine></TextRegion>"),
        format!(
            "<TextRegion id='lines'><TextLine><TextEquiv index='1'><Unicode>rnodel</Unicode></TextEquiv>\
             <TextEquiv index='0'><Unicode>model</Unicode></TextEquiv></TextLine><TextLine>{}</TextLine>{}</TextRegion>",
            text("two"),
            text(""),
        ),
        format!(
            "<TextRegion id='own' type='heading'><Coords points='8,4 90,4 90,28'/>{}</TextRegion>",
            text("  a\t&#13;\nb ")
        ),
        format!(
            "<TableRegion>{}{}</TableRegion>",
            cell("rowIndex='1' columnIndex='1'", "1 &lt; 2"),
            cell("rowIndex='0' columnIndex='0' colSpan='2'", "top"),
        ),
    ];
    folder.write("a.xml", page("a.png", &body.concat()));
    let (workspace, report) = folder.import_new(folder.request("a.xml")).await;
    let table = r#"table: <table><tr><td colspan="2">top</td></tr><tr><td></td><td>1 &lt; 2</td></tr></table>"#;
    let texts = ["title:   a\t\r\nb ", "text_block: model\ntwo", "text_block: 总数is 0"];
    assert_eq!(
        workspace.contents_of("a").await,
        [texts, ["equation_isolated: x^2", "equation_isolated: ", table]].concat()
    );
    let regions = workspace.regions_of("a").await;
    assert_eq!((&regions[0].outline[..], regions[4].ignore), (&[[8.0, 4.0], [90.0, 4.0], [90.0, 28.0]][..], true));
    assert!(has_notice(&report.notices, "several readings", "a.xml"));
    assert!(has_notice(&report.notices, "leaves out", "a.xml"));
}

#[tokio::test(flavor = "multi_thread")]
async fn alto_has_pixels_hyphens_and_no_false_spaces() {
    let folder = Folder::new();
    folder.scan("set/a.png", 0);
    let lines = [
        "<String CONTENT='总'/><SP/><String CONTENT='数'/><SP/><String CONTENT='='/><SP/><String CONTENT='0'/><String CONTENT=';'/>",
        "<String CONTENT='汉'/><String CONTENT='字'/><String CONTENT='，'/>",
        "<String CONTENT='한국어'/><String CONTENT='ex' SUBS_CONTENT='example'/><HYP CONTENT='&#173;'/>",
        "<String CONTENT='ample' SUBS_CONTENT='example'/>",
    ];
    for (unit, scale) in [("pixel", 1), ("mm10", 3), ("inch1200", 4)] {
        folder.write("set/a.xml", alto(unit, scale, &lines));
        let (workspace, report) = folder.import_new(folder.request("set")).await;
        assert_eq!(report.format, SourceFormat::Alto);
        assert_eq!(workspace.label("a").await.unwrap(), "总数 = 0;\n汉字，\n한국어 ex-\nample");
        assert_eq!(
            workspace.regions_of("a").await[0].outline,
            [[20.0, 10.0], [40.0, 10.0], [40.0, 20.0], [20.0, 20.0]]
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn ocr_output_beside_ground_truth_is_a_run() {
    let folder = Folder::new();
    folder.write("set/OCR-D-GT_01.xml", page_of("a.tif", "right"));
    folder.write("set/OCR-D-OCR-TESS_01.xml", page_of("a.tif", "rigbt"));
    folder.write("set/OCR-D-OCR-TESS_02.xml", page_of("b.tif", "alone"));
    folder.write("set/a.engine.alto.xml", alto("pixel", 1, &["<String CONTENT='riqht' WC='0.5'/>"]));
    let (workspace, _) = folder.import_new(folder.request("set")).await;
    assert_eq!([workspace.label("a").await, workspace.label("b").await], [Some("right".into()), None]);
    for (id, run, text) in
        [("a", "OCR-D-OCR-TESS", "rigbt"), ("b", "OCR-D-OCR-TESS", "alone"), ("a", "engine", "riqht")]
    {
        assert_eq!(workspace.prediction_of(id, run).await, text);
    }
    let (_, alone) = folder.import_new(folder.request("set/OCR-D-OCR-TESS_02.xml")).await;
    assert_eq!(alone.labelled, 1);
    assert!(has_notice(&alone.notices, "look like OCR output", "TESS_02"));
}

#[tokio::test(flavor = "multi_thread")]
async fn pages_of_one_name_in_two_folders_are_two_samples() {
    let folder = Folder::new();
    ["one", "two"].iter().for_each(|book| folder.write(&format!("books/{book}/1.xml"), page_of("1.png", book)));
    folder.scan("books/one/1.png", 0);
    assert_eq!(folder.import_new(folder.request("books")).await.1.labelled, 2);
}

#[tokio::test(flavor = "multi_thread")]
async fn two_files_of_ground_truth_for_one_image_are_refused() {
    let folder = Folder::new();
    ["one", "two"].iter().for_each(|name| folder.write(&format!("tied/{name}.xml"), page_of("a.png", name)));
    assert!(folder.import_error("tied").await.contains("one.xml and two.xml both describe a.png"));
}

#[tokio::test(flavor = "multi_thread")]
async fn xml_that_cannot_be_read_is_refused_with_its_cause() {
    let folder = Folder::new();
    let cell = |span: u64| format!("<TableCell row='0' col='0' rowSpan='{span}' colSpan='{span}'/>");
    let cases = [
        (format!("<!DOCTYPE PcGts [<!ENTITY a 'aa'><!ENTITY b '&a;&a;'>]>{}", page_of("a.png", "&b;")), "DOCTYPE"),
        (
            page("a.png", &("<TextRegion>".repeat(50_000) + &"</TextRegion>".repeat(50_000))),
            "a.xml:2: elements are nested",
        ),
        (page_of("a.png", "\u{1b}[0m"), "a.xml:2: XML cannot hold the character U+001B"),
        (page_of("a.png", "a").replace("</Page></PcGts>", ""), "a.xml:2: not valid XML"),
        (page_of("a.png", "a").replace("9,9", "9,x"), "a.xml:2: an outline is"),
        (page("a.png", &format!("<TableRegion>{}</TableRegion>", cell(u64::MAX))), "slots"),
        (page("a.png", &format!("<TableRegion>{}</TableRegion>", cell(1).repeat(2))), "overlaps"),
        (alto("furlong", 1, &[]), "`furlong` is no unit"),
        (alto("pixel", 1, &[]).replace("</Page>", "</Page><Page/>"), "2 pages"),
    ];
    for (xml, cause) in cases {
        folder.write("a.xml", xml);
        let error = folder.import_error("a.xml").await;
        assert!(error.contains(cause), "{error}");
    }
}
