use std::io::Write;

use super::*;

const CLEAN: [f64; 6] = [1.5, -2.25, 0.125, 4.0, -0.5, 6.75];

fn with_table<T>(
    content: impl AsRef<[u8]>,
    options: &Options,
    read: impl FnOnce(Table) -> Result<T, TableError>,
) -> Result<T, String> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(content.as_ref()).unwrap();
    Table::open(file.path(), options).and_then(read).map_err(|error| error.to_string())
}

fn read_with(content: impl AsRef<[u8]>, options: &Options) -> Result<(usize, Vec<f64>), String> {
    with_table(content, options, |table| {
        let mut values = Vec::new();
        table.scan(2, |rows| {
            values.extend_from_slice(rows);
            Ok(())
        })?;
        Ok((table.columns().len(), values))
    })
}

fn read(content: impl AsRef<[u8]>) -> Result<(usize, Vec<f64>), String> {
    read_with(content, &Options::default())
}

fn choosing(columns: &[&str]) -> Options {
    Options { columns: columns.iter().map(|&name| name.into()).collect(), ..Options::default() }
}

fn npy(descr: &str, by_column: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if by_column { "True" } else { "False" };
    let header = format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': {shape}, }}\n");
    [npy::MAGIC, &[1, 0], &(header.len() as u16).to_le_bytes(), header.as_bytes(), data].concat()
}

#[test]
fn every_way_of_saving_gives_the_same_numbers() {
    for text in [
        "1.5,-2.25\n0.125,4\n-0.5,6.75",
        "a,b\r\n1.5,-2.25\r\n0.125,4\r\n-0.5,6.75\r\n",
        "sep=~\r\na~b\r\n1.5~-2.25\r\n0.125~4\r\n-0.5~6.75\r\n",
        "# c,\"d\n1.5,-2.25\n# e,\"f\n0.125,4\n# g\"\n-0.5,6.75\n",
        "a,b\r1.5,-2.25\r0.125,4\r-0.5,6.75\r",
        "\u{feff}a\tb\n1.5\t-2.25\n0.125\t4\n-0.5\t6.75\n",
        "a;b\n1,5;-2,25\n0,125;4\n-0,5;6,75\n",
        "sep=;\na;b;\n1,5;-2,25;\n;;\n0,125;4;\n-0,5;6,75;\n",
        "a,b\n\"1,5\",\"-2,25\"\n\"0,125\",4\n\"-0,5\",\"6,75\"\n",
        "Run 7, second attempt\n\na,b\n1.5,-2.25\n\n0.125,4\n-0.5,6.75\n\n",
        "Measurements,\nrows,3\na,b\n1.5,-2.25\n0.125,4\n-0.5,6.75\n",
        "x2,X1\n-2.25,1.5\n4,0.125\n6.75,-0.5\n",
        "Measurements\n1.5,-2.25\n0.125,4\n-0.5,6.75\n",
        ",a,b\n0,1.5,-2.25\n1,0.125,4\n2,-0.5,6.75\n",
        ",,a,b\n0,7,1.5,-2.25\n0,9,0.125,4\n1,7,-0.5,6.75\n",
        ",Unnamed: 0,a,b\n0,4,1.5,-2.25\n1,9,0.125,4\n2,7,-0.5,6.75\n",
        ",0,1\n0,1.5,-2.25\n1,0.125,4\n2,-0.5,6.75\n",
        "0,1\n1.50000,-2.25000\n0.12500,4.00000\n-0.50000,6.75000\n",
        "\"\",\"a\",\"b\"\n\"1\",1.5,-2.25\n\"2\",0.125,4\n\"3\",-0.5,6.75\n",
        "\"a\" \"b\"\n\"1\" 1.5 -2.25\n\"2\" 0.125 4\n\"3\" -0.5 6.75\n",
        "# a b\n  1.5e0   -2.25\n# 1 2\n  0.125    4\n -0.5      6.75\n",
        "a, b\n+1.5, \u{2212}2.25\n.125,\u{a0}4.\n-5E-1, 6.75\n",
        "\"a\n(m)\",b\n1.5,-2.25\n0.125,4\n-0.5,6.75\n",
    ] {
        assert_eq!(read(text), Ok((2, CLEAN.to_vec())), "{text:?}");
    }
    let utf16 = "\u{feff}1.5\t-2.25\n0.125\t4\n-0.5\t6.75".encode_utf16();
    assert_eq!(read(utf16.flat_map(u16::to_le_bytes).collect::<Vec<_>>()), Ok((2, CLEAN.into())));
}

#[test]
fn a_single_column_may_have_a_title() {
    for above in ["Results\nx1", "Results\n\nx", "sep=,\nheight", "My results\nheight"] {
        assert_eq!(read(format!("{above}\n1.5\n2.5\n")), Ok((1, vec![1.5, 2.5])), "{above:?}");
    }
}

/// Lines that `row` makes from 20 seeds with no pattern, under `above`.
fn table(above: &str, row: impl Fn(usize, u32) -> String) -> String {
    let rows = (0..20).map(|at| row(at, (at as u32 * 7919 + 13) % 89 + 10) + "\n");
    above.to_owned() + &rows.collect::<String>()
}

fn with_header(header: bool) -> Options {
    Options { header: Some(header), ..Options::default() }
}

fn with_decimal(mark: DecimalMark) -> Options {
    Options { decimal: Some(mark), ..Options::default() }
}

#[test]
fn a_first_row_of_numbers_that_may_be_names_is_never_data_in_silence() {
    for text in [
        table("0\n", |_, k| format!("1{k}.5")),
        table("0\n", |_, k| format!("1{k}")),
        table("2019,2020\n", |_, k| format!("{k}.5,{k}")),
        table("Sales\n2021;2020;2019\n", |_, k| format!("{k};{k};7")),
        table("# my data\n400 450\n", |_, k| format!("0.{k} 1.{k}")),
        table("0,1,2\n", |_, k| format!("{k},-{k},3")),
        table("0,1,2\n", |_, k| format!("{},{},{}", k % 2, k % 2 + 1, k % 2 + 2)),
        table("0\n", |_, k| format!("{}", k % 3)),
        table("1\t2\n", |_, k| format!("{k}.1\t{k}")),
    ] {
        let error = read(&text).unwrap_err();
        assert!(error.contains("--header yes") && error.contains("--header no"), "{text}: {error}");
        for (header, rows) in [(true, 20), (false, 21)] {
            let (width, values) = read_with(&text, &with_header(header)).unwrap();
            assert_eq!(values.len(), rows * width, "{text}");
        }
    }
    let pandas = read(table("0,1\n", |_, k| format!("{k}.0,0.{k}"))).unwrap();
    assert_eq!(pandas.1.len(), 40);
    for data in
        [table("0,0\n", |_, k| format!("{k}.5,1")), table("1999\n", |_, k| format!("19{k}"))]
    {
        let (width, values) = read(&data).unwrap();
        assert_eq!(values.len(), 21 * width);
    }
}

#[test]
fn a_column_that_numbers_the_rows_is_left_out_unless_it_is_chosen() {
    let clean = read(table("", |_, k| format!("{k}.5")));
    for text in [
        table("", |_, k| format!("\"{k}\" {k}.5")),
        table("", |at, k| format!("{at},{k}.5")),
        table("", |at, k| format!("{at}.000e+00 {k}.5")),
        table("x;id\n", |at, k| format!("{k},5;{}", 101 + at)),
    ] {
        assert_eq!(read(&text), clean, "{text}");
        let notes = with_table(&text, &Options::default(), |table| Ok(table.notes().concat()));
        assert!(notes.unwrap().contains("numbers the rows"));
        assert_eq!(read_with(&text, &choosing(&["1-2"])).unwrap().0, 2);
    }
    for header in ["id,x\n", ",x\n"] {
        let rows: String = (0..400).map(|at| format!("{at},0.5\n")).collect();
        assert!(read(format!("{header}{rows}Total,200\n")).unwrap_err().contains("\"Total\""));
    }
}

#[test]
fn a_counter_with_gaps_is_left_out_and_any_other_rising_column_is_named() {
    let outcome = |id: fn(u32) -> u32| {
        let rows: String = (0..12).map(|at| format!("{},0.{at}\n", id(at))).collect();
        let describe = |table: Table| Ok((table.columns().len(), table.notes().concat()));
        with_table(format!("id,x\n{rows}"), &Options::default(), describe).unwrap()
    };
    assert!(matches!(outcome(|at| at + at / 4), (1, note) if note.contains("numbers the rows")));
    assert!(matches!(outcome(|at| at * at), (2, note) if note.contains("like an id")));
    assert!(matches!(outcome(|at| 18 + at + at / 4), (2, note) if note.contains("like an id")));
    assert_eq!(outcome(|at| at / 2), (2, String::new()));
}

#[test]
fn a_header_with_too_few_names_is_not_skipped_as_a_title() {
    for (text, cells) in [
        (table("x y\n", |_, k| format!("{k} 0.{k} 1.{k}")), 3),
        (table("income\n", |_, k| format!("{k} 7{k}")), 2),
        (table("a,b\n", |_, k| format!("{k},5,{k},25")), 4),
        (table("a,b\n", |_, k| format!("{k},7{k},0.{k}")), 3),
    ] {
        assert!(read(&text).unwrap_err().contains("line 1 has fewer cells"), "{text}");
        assert_eq!(read_with(&text, &with_header(false)).unwrap().0, cells);
    }
    let in_one_cell = Options { separator: Some(b'\t'), ..Options::default() };
    assert_eq!(read_with("income\n29 752\n", &in_one_cell), Ok((1, vec![29752.0])));
    for above in ["Counts\n\n", "Counts;;\n", "sep=;\n", "# counts\n"] {
        assert_eq!(read(table(above, |_, k| format!("{k};7;{k}"))).unwrap().0, 3, "{above:?}");
    }
}

#[test]
fn a_lone_comma_is_settled_by_evidence_or_reported() {
    assert_eq!(read("x\n1,5\n-0,25\n"), Ok((1, vec![1.5, -0.25])));
    assert_eq!(read("a,b\n1,5\n2,25\n"), Ok((2, vec![1.0, 5.0, 2.0, 25.0])));
    assert_eq!(read("1,2\n3,-4\n"), Ok((2, vec![1.0, 2.0, 3.0, -4.0])));
    assert_eq!(read("12 345\n67 890\n"), Ok((2, vec![12.0, 345.0, 67.0, 890.0])));
    for text in [
        "x\n1,5\n2,25\n",
        "171,3\n166,4\n",
        "Height, cm\n171,3\n166,4\n",
        "1,234.5\n2,345.5\n",
        "price\n1,234\n2,050\n950\n",
    ] {
        assert!(read(text).unwrap_err().contains("--decimal"), "{text:?}");
    }
    let read = |mark| read_with("x,y\n1,5\n2,25\n", &with_decimal(mark)).unwrap().1;
    assert_eq!(read(DecimalMark::Comma), [1.5, 2.25]);
    assert_eq!(read(DecimalMark::Point), [1.0, 5.0, 2.0, 25.0]);
}

#[test]
fn a_mark_that_may_separate_thousands_is_neither_guessed_nor_dropped() {
    let late = format!("a;b\n{}1.250;3\n", "7;3\n".repeat(400));
    let falling = format!("a\n{}870\n", "1.250\n".repeat(400));
    let rising = format!("a\n{}1.250.000\n", "1.250\n".repeat(400));
    for (text, mark) in [
        (falling.as_str(), DecimalMark::Comma),
        (&rising, DecimalMark::Comma),
        ("a;b\n870;2\n1.250;3\n", DecimalMark::Comma),
        ("a;b\n2.000;2\n1.250;3\n", DecimalMark::Comma),
        ("a\n870\n1.250\n", DecimalMark::Comma),
        ("a;b\n870;0,5\n1.250;3\n", DecimalMark::Comma),
        ("a;b\n870;2\n1,250;3\n", DecimalMark::Point),
        ("a\tb\n2,000\t2\n1,250\t3\n", DecimalMark::Point),
        ("a,b\n870,0.5\n\"1,250\",3\n", DecimalMark::Point),
        (&late, DecimalMark::Comma),
    ] {
        let error =
            read_with(text, &Options { drop_bad_rows: true, ..Options::default() }).unwrap_err();
        assert!(error.contains("thousands") && error.contains("--decimal"), "{text}: {error}");
        assert!(!error.contains("--drop-bad-rows"));
        assert!(read_with(text, &with_decimal(mark)).unwrap().1.contains(&1250.0));
    }
    for cell in ["1.250,5", "1,250.5", "1 250,5", "1\u{202f}250,5", "1'250.5"] {
        assert_eq!(read(format!("a;b\n{cell};3\n")), Ok((2, vec![1250.5, 3.0])), "{cell}");
    }
    assert_eq!(read("a;b\n29 752,5;31 002,25\n"), Ok((2, vec![29752.5, 31002.25])));
    assert_eq!(read("a;b\n4.025;75.850\n"), Ok((2, vec![4.025, 75.85])));
}

#[test]
fn a_bad_cell_is_named_with_its_place() {
    for (text, message) in [
        ("a,b\n1.5,2\n\n3,\n", "row 2 (line 4), column 2 (\"b\"): the value is missing"),
        ("a,b\r\n1.5,2\r\n3\r\n", "row 2 (line 3), column 2 (\"b\"): the value is missing"),
        ("NA,NaN\n1.5,2\n", "row 1 (line 1), column 1: the value is missing"),
        ("1.5,oops\n1.5,2\n2.5,3\n", "row 1 (line 1), column 2: \"oops\" is not a number"),
        ("a\n1\noops\n1.5\n", "row 2 (line 3), column 1 (\"a\"): \"oops\" is not a number"),
        ("a,b\n1.5,2\n#N/A,1\n", "row 2 (line 3), column 1 (\"a\"): the value is missing"),
        ("a,b\n1.5,2\n1e999,1\n", "row 2 (line 3), column 1 (\"a\"): the value is infinite"),
        ("a;b\n1,5;2,5\n1.234;1\n", "row 2 (line 3), column 1 (\"a\"): the mark in"),
        ("a,b\n1.5,2\n3,4,5\n", "row 2 (line 3): it has 3 cells, where the table has 2"),
        ("a,b,c\n1.5,2\n3,4\n", "row 1 (line 2), column 3 (\"c\"): the value is missing"),
        ("a,b\n1.5,2\n--1,1\n", "row 2 (line 3), column 1 (\"a\"): \"--1\" is not"),
        ("a,b\n1.5,2\n1,-+1\n", "row 2 (line 3), column 2 (\"b\"): \"-+1\" is not"),
        ("a\n1.5\n\"\"\n2\n", "row 2 (line 3), column 1 (\"a\"): the value is missing"),
        ("a,b\n", "there are no rows"),
        ("", "there are no rows"),
    ] {
        let error = read(text).unwrap_err();
        assert!(error.starts_with(message), "{text:?}: {error}");
    }
    let open_quote = read_with("a,b\n1.5,u\n2.5,\"v\n3.5,w\n", &choosing(&["a"]));
    assert_eq!(open_quote.unwrap_err(), "line 3: a quote is never closed");
}

#[test]
fn bad_rows_are_dropped_and_counted_on_request() {
    let options = Options { drop_bad_rows: true, ..Options::default() };
    let text = "a,b\n1.5,2\nNA,1\n3,inf\n4\n5,6\n";
    assert_eq!(read_with(text, &options), Ok((2, vec![1.5, 2.0, 5.0, 6.0])));
    assert_eq!(with_table(text, &options, |table| table.scan(9, |_| Ok(()))), Ok(3));
}

#[test]
fn columns_are_chosen_by_name_number_or_range() {
    let text = ",id,A,b\n0,u,1.5,2\n1,v,3,4\n";
    assert_eq!(read_with(text, &choosing(&["b", "a"])), Ok((2, vec![2.0, 1.5, 4.0, 3.0])));
    assert_eq!(read_with(text, &choosing(&["2-3"])), Ok((2, vec![1.5, 2.0, 3.0, 4.0])));
    assert!(read_with(text, &choosing(&["0"])).unwrap_err().contains("no column \"0\""));
    assert!(read_with(text, &choosing(&["b", "3"])).unwrap_err().contains("twice"));
}

#[test]
fn long_files_keep_rows_whole_and_lines_counted() {
    for (label, lines) in [("plain", 1), ("\"quoted\"", 1), ("5\" nail", 1), ("\"two\nlines\"", 2)]
    {
        let rows: String = (0..12_000).map(|row| format!("{row}.5,{label}\r\n")).collect();
        let (_, values) = read_with(format!("x,note\r\n{rows}"), &choosing(&["x"])).unwrap();
        assert!(values.into_iter().eq((0..12_000).map(|row| f64::from(row) + 0.5)));
        let error = read_with(format!("x,note\r\n{rows}?,end"), &choosing(&["x"])).unwrap_err();
        assert!(error.starts_with(&format!("row 12001 (line {})", 2 + 12_000 * lines)), "{error}");
    }
}

#[test]
fn npy_is_read_in_every_type_and_order() {
    let by_column = [0, 2, 4, 1, 3, 5].map(|at| CLEAN[at]);
    for (order, values) in [(false, CLEAN), (true, by_column)] {
        for (descr, bytes) in [
            ("<f8", values.map(f64::to_le_bytes).concat()),
            (">f8", values.map(f64::to_be_bytes).concat()),
            ("<f4", values.map(|x| (x as f32).to_le_bytes()).concat()),
        ] {
            let file = npy(descr, order, "(3, 2)", &bytes);
            assert_eq!(read(&file), Ok((2, CLEAN.to_vec())));
            assert_eq!(read_with(&file, &choosing(&["2"])), Ok((1, vec![-2.25, 4.0, 6.75])));
            assert!((0..file.len()).all(|end| read(&file[..end]).is_err()));
        }
    }
    let hole = npy("<f8", false, "(2,)", &[1.0, f64::NAN].map(f64::to_le_bytes).concat());
    assert!(read(hole).unwrap_err().starts_with("row 2, column 1: the value is missing"));
    assert!(read(npy("<c16", false, "(1,)", &[0; 16])).unwrap_err().contains("float64"));
    assert!(read(npy("<f8", false, "(1, 1, 1)", &[0; 8])).unwrap_err().contains("shape"));
}

#[test]
fn npy_integers_halves_and_old_shapes_are_read() {
    for (descr, bytes) in [
        (">i4", [3, 200].map(i32::to_be_bytes).concat()),
        (">i8", [3, 200].map(i64::to_be_bytes).concat()),
        ("<u2", [3, 200].map(u16::to_le_bytes).concat()),
        ("|u1", vec![3, 200]),
        ("<f2", [0x4200, 0x5a40].map(u16::to_le_bytes).concat()),
    ] {
        for shape in ["(1, 2)", "(1L, 2L)"] {
            assert_eq!(
                read(npy(descr, false, shape, &bytes)),
                Ok((2, vec![3.0, 200.0])),
                "{descr}"
            );
        }
    }
    assert!(read(npy("<M8[s]", false, "(1,)", &[0; 8])).unwrap_err().contains("float64"));
}

fn npz(arrays: &[(&str, &[u8])]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    for &(name, array) in arrays {
        let method = rawzip::CompressionMethod::DEFLATE;
        let (mut entry, config) =
            archive.new_file(name).compression_method(method).start().unwrap();
        let mut writer =
            config.wrap(flate2::write::DeflateEncoder::new(&mut entry, Default::default()));
        writer.write_all(array).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    bytes
}

#[test]
fn npz_gives_its_only_array_or_the_one_named() {
    let samples = npy("<f8", false, "(3, 2)", &CLEAN.map(f64::to_le_bytes).concat());
    let labels = npy("|u1", false, "(1,)", &[9]);
    assert_eq!(read(npz(&[("arr_0.npy", &samples)])), Ok((2, CLEAN.to_vec())));
    let both = npz(&[("X.npy", &samples), ("y.npy", &labels)]);
    assert!(read(&both).unwrap_err().contains("\"X\", \"y\"; choose one with --array"));
    let named = Options { array: Some("y".into()), ..Options::default() };
    assert_eq!(read_with(&both, &named), Ok((1, vec![9.0])));
    assert!(read(&both[..both.len() - 30]).is_err());
    assert!(read(npz(&[("xl/workbook.xml", b"")])).unwrap_err().contains("as CSV"));
}

#[test]
fn what_is_written_reads_back_bit_for_bit() {
    let values: Vec<_> = (1..=20_001).map(|k| f64::from(k).sin().powi(k % 40)).collect();
    for format in [Format::Csv, Format::Npy] {
        let mut writer = Writer::new(Vec::new(), format, 3, 6667).unwrap();
        values.chunks(15_000).for_each(|rows| writer.write_rows(rows).unwrap());
        assert_eq!(read(writer.finish().unwrap()), Ok((3, values.clone())));
        assert!(Writer::new(Vec::new(), format, 3, 1).unwrap().finish().is_err());
    }
}

#[test]
fn exact_cells_are_the_decimals_as_written() {
    let read = with_table("a;b\n0,1;1e-2\n", &Options::default(), |table| {
        let mut cells = Vec::new();
        table.scan_exact(9, |values| {
            cells.extend(values.iter().map(Rational::to_string));
            Ok(())
        })?;
        Ok(cells)
    });
    assert_eq!(read.unwrap(), ["1/10", "1/100"]);
}
