"""What the four pages say. All names and figures are invented."""

from sheet import MARGIN, WIDTH, Cell, Sheet, mislabel


def paper() -> Sheet:
    page = Sheet("paper.png", "academic_literature", "english", "double_column", 19)
    page.frame("Notes on Kitchen Physics, Volume 12", "47")
    page.title("How Fast Does a Cup of Tea Cool?", 1.9, centred=True)
    page.text("An experiment to try at home", centred=True)
    top = page.y + 16
    page.column(MARGIN, WIDTH / 2 - 22, top)
    page.title("1 Introduction")
    opening = page.text(
        "A hot drink loses heat through the wall of its cup, by radiation, and by evaporation from its surface. "
        "Textbooks fold all three into a single constant. We ask how well that constant describes an ordinary cup "
        "on an ordinary desk, and how much a lid changes it."
    )
    mislabel(opening, "evaporation", "evaluation")
    page.title("2 Model")
    page.text("Let $T$ be the temperature of the tea and $T_a$ that of the room. The usual law of cooling is")
    page.formula(r"\frac{dT}{dt} = -k (T - T_a)", "(1)")
    page.text("Starting from $T_0$, the difference from the room decays exponentially, so that")
    page.formula(r"T(t) = T_a + (T_0 - T_a) e^{-kt}", "(2)")
    page.text("The time in which this difference halves does not depend on where it starts:")
    page.formula(r"\tau = \frac{\ln 2}{k}", "(3)")
    page.title("3 Method")
    first = page.text(
        "We filled each cup with a quarter of a litre of boiling water and read a probe every thirty seconds for one "
        "hour. The window stayed shut, and the room never moved by more than half a degree. Every cup was measured "
        "five times with a lid and five times"
    )
    page.column(WIDTH / 2 + 22, WIDTH - MARGIN, top + 8)
    second = page.text(
        "without one, in an order drawn by lot. Between trials the cups were rinsed and left until they were cold."
    )
    page.relate(first, second, "truncated")
    page.title("4 Results")
    page.text(
        "Table 1 gives the mean halving time. A lid adds more than half to it in every cup, which is more than the "
        "difference between glass and china."
    )
    page.table(
        "Table 1: Halving time in minutes.",
        [3, 2, 2],
        [
            [Cell("Cup", rows=2), Cell("Halving time", columns=2)],
            ["Open", "With lid"],
            ["Glass", "19.4", "31.0"],
            ["China", "22.8", "36.5"],
            ["Paper", "20.1", "33.7"],
            ["Steel flask", "41.6", "184.2"],
        ],
    )
    page.text(
        "The open cups cool faster than the model predicts during the first ten minutes, when steam is plain to see. "
        "After that the fit is good, and no reading is more than one degree from the curve."
    )
    page.title("5 Conclusion")
    page.text(
        "One constant is enough for a covered cup. For an open one it is enough only once the tea is cool enough to "
        "drink. Readers who like their tea hot should buy a lid before they buy a better cup."
    )
    return page


def report() -> Sheet:
    page = Sheet("report.png", "research_report", "simplified_chinese", "single_column", 22)
    page.frame("青禾市图书馆年度报告", "3")
    page.title("读者服务与借阅情况", 1.6, centred=True)
    page.title("一、总体情况")
    page.text(
        "本年度全馆共接待读者八十六万人次，借出图书五十二万册，比上一年增长百分之九。"
        "新开放的河西分馆延长了晚间服务时间，周末到馆的家庭读者明显增多，少儿图书的借阅量首次超过文学类图书。"
    )
    loans = page.table(
        "表1 各馆借阅量（千册）",
        [2, 3, 2, 2, 2],
        [
            ["区域", "馆名", "上半年", "下半年", "全年"],
            [Cell("城区", rows=2), "中心馆", "128", "141", "269"],
            ["河西分馆", "57", "76", "133"],
            ["郊区", "北山分馆", "54", "64", "118"],
            [Cell("合计", columns=2), "239", "281", "520"],
        ],
    )
    mislabel(loans, "<td>141</td>", "<td>147</td>")
    page.title("二、季节变化")
    page.text(
        "借阅量在第三季度达到高峰，主要原因是暑假期间举办了多场阅读活动。第一季度受春节闭馆影响，借阅量为全年最低。"
    )
    page.bar_chart("图1 各季度借阅量（千册）", {"第一季度": 108, "第二季度": 131, "第三季度": 156, "第四季度": 125})
    page.title("三、明年计划")
    page.text("明年将在北山分馆增设自助还书设备，并开通各馆之间的预约配送服务，使读者在三天之内就近取到所需图书。")
    return page


def exam() -> Sheet:
    page = Sheet("exam.png", "exam_paper", "english", "single_column", 23)
    page.frame("Harbour Lane School, Spring Term", "2")
    page.title("Mathematics: Paper Two", 1.6, centred=True)
    page.text("Answer all six questions and show your working. You may not use a calculator.")
    page.title("Section A: Algebra")
    page.text("1. Find both values of $x$ that satisfy the equation below. (3 marks)")
    mislabel(page.formula("2x^2 - 7x + 3 = 0"), "+", "-")
    page.text("2. Write this expression as a single fraction in its simplest form. (4 marks)")
    page.formula(r"\frac{3}{x + 1} - \frac{2}{x - 4}")
    page.text(r"3. Prove by induction that the following holds for every $n \geq 1$. (5 marks)")
    page.formula(r"\sum_{k=1}^{n} (2k - 1) = n^2")
    page.title("Section B: Calculus and Geometry")
    page.text("4. Evaluate the integral, and give your answer as an exact number. (4 marks)")
    page.formula(r"\int_{0}^{4} (3\sqrt{x} + 1) \, dx")
    page.text(r"5. Find every angle $\theta$ between zero and $\pi$ for which this is true. (4 marks)")
    page.formula(r"2\sin^2\theta + \cos\theta = 1")
    page.text(
        "6. A closed tin holds one litre. Its surface area depends on its radius as shown. Find the radius that uses "
        "the least metal. (6 marks)"
    )
    page.formula(r"A = 2\pi r^2 + \frac{2000}{r}")
    return page


def handbook() -> Sheet:
    page = Sheet("handbook.jpg", "book", "english", "single_column", 24)
    page.frame("The Small Garden Handbook", "88")
    page.title("Collecting Rainwater", 1.6)
    page.text(
        "Even a shed roof gathers a surprising amount of water. One millimetre of rain on one square metre makes one "
        "litre, and only a little of it is lost to splashing and to the wind. To estimate your harvest, multiply the "
        "area of the roof by the rainfall:"
    )
    page.formula(r"V = 0.8 \times A \times h")
    page.title("Choosing a barrel")
    page.text(
        "A barrel should hold what the garden needs in three dry weeks. Stand it on bricks, high enough for a watering "
        "can to fit under the tap, and keep the lid on so that leaves and insects stay out."
    )
    page.table(
        "Table 6: Barrels for common roofs.",
        [3, 3, 3],
        [
            ["Roof", "Square metres", "Litres"],
            ["Shed", "6", "120"],
            ["Greenhouse", "10", "210"],
            ["Garage", "18", "350"],
        ],
    )
    page.title("Before the frost")
    page.text(
        "Ice can split a full barrel overnight. In late autumn, drain it to a third, open the tap on the downpipe and "
        "scrub the inside with a stiff brush. It will fill again long before the first seedlings need it."
    )
    return page
