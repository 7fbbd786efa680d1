import pytest

HEADER = "subject,predicate,object,start,end\n"
FACT = {
    "subject": "Zoë",
    "predicate": "leads",
    "object": "search",
    "valid_at": "2024-03-01",
    "invalid_at": "2024-04-30",
}


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (HEADER + "Zoë,leads,search,2024-03-01,2024-04-30", {}),
        ("\ufeffSubject;Relation;Object;From;To\r\n;;;;\r\nZoë;leads;search;1 Mar 2024;30.04.2024\r\n", {}),
        ("sep=,\nTeam leads, 2024\n\n" + HEADER + ' Zoë , leads, "search",3/1/2024,4/30/2024,\n', {}),
        ("Until\tValid from\tName\tTarget\n30-Apr-24\tMarch 2024\tZoë\tsearch\n", {"predicate": "leads"}),
        (HEADER + "Zoë,leads,search,01/03/2024,2024/04/30", {"date_order": "dmy"}),
        (HEADER + "Zoë,leads,search,2024-03-01,2024-04-29", {"end_inclusive": True}),
        (
            "Who,Name,predicate,start,end\nZoë,search,leads,2024-03-01T01:00+01:00,2024-04-30",
            {"columns": {"subject": "who", "object": "Name"}},
        ),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, text, options):
    found = read({"org.csv": text}, **options)
    assert (found.errors, [line["facts"] for line in found.lines]) == ("", [[FACT]])


@pytest.mark.parametrize(
    ("end", "invalid_at"),
    [("2024", "2025-01-01"), ("Feb 2024", "2024-03-01"), ("Present", None), ("9999-12-31", None), ("", None)],
)
def test_an_inclusive_end_covers_the_period_that_it_names(read, end, invalid_at):
    [line] = read({"org.csv": f"{HEADER}a,b,c,2020,{end}"}, end_inclusive=True).lines
    assert line["facts"][0]["invalid_at"] == invalid_at


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a,b,c,03/04/2024,", "org.csv:3: '03/04/2024' is ambiguous; pass --date-order"),
        ("a,b,c,03/04/2024,13/04/2024\na,b,d,04/13/2024,", "org.csv:3: '03/04/2024' is ambiguous"),
        ("a,b,c,24-03-01,", "org.csv:3: '24-03-01' is ambiguous; write the year in full"),
        ("a,b,c,45352,", "org.csv:3: 45352 is a spreadsheet's day number"),
        ("a,b,c,Mar-24,", "org.csv:3: 'Mar-24' has no year"),
        ("a,b,c,2024-13-01,", "org.csv:3: '2024-13-01' is not a date"),
        ("a,b,c,2024-03-01 10:00 CST,", "org.csv:3: the time zone CST is ambiguous"),
        ("a,b,c,2024,2023", "org.csv:3: it ends (2023) before it starts (2024)"),
        (",b,c,2024,", "org.csv:3: the subject is empty"),
        ("Lee, Jo,b,c,2023,2024", "org.csv:3: more cells than headers"),
        ('"a,b,c,2024,\nd,e,f,2024,', "org.csv:3: check the quotes"),
    ],
)
def test_a_bad_row_is_named_and_holds_back_its_file(read, row, cause):
    found = read({"org.csv": f"{HEADER}x,y,z,2020,\n{row}\n"})
    assert cause in found.errors
    assert found.lines == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Org chart\nEmployee,Manager\na,b", "org.csv:2: no predicate column among Employee, Manager"),
        ("subject,predicate,object,Object\na,b,c,d", "two columns are headed 'object'"),
        (HEADER.encode("utf-16"), "not UTF-8"),
        ("", "the file is empty"),
    ],
)
def test_a_table_that_cannot_be_read_says_why(read, text, cause):
    assert cause in read({"org.csv": text}).errors


def test_what_a_table_leaves_out_is_reported(read):
    found = read({"org.csv": "Employee,Manager,Joined\nAlba,,2020\nInes,Alba,2021"}, predicate="reports_to")
    assert [line["content"] for line in found.lines] == ["Ines reports to Alba."]
    assert "--start-column" in found.warnings
    assert "org.csv:2: skipped, as its Manager is empty" in found.warnings


def test_a_column_divides_a_table_into_sources(read):
    files = {"org.csv": f"{HEADER}a,b,c,2020,\nd,e,f,soon,\n"}
    found = read(files, "org.csv", source_id="org", columns={"source": "subject"})
    assert [line["source_id"] for line in found.lines] == ["org#a"]
