extends RefCounted
## Checks that a page's relative links and pictures lead to existing files and anchors.

const CODE := r"(?ms)^ *```.*?^ *```"
const CODE_SPAN := r"`[^`\n]*`"
const TARGET := r'\]\(([^)\s]+)[^)]*\)|(?:src|href)="([^"]+)"'
const HEADING := r"(?m)^#+ +(.+)$"
const NAMED_ANCHOR := r'<a +(?:id|name)="([^"]+)"'

var _anchors_by_page := {}


## Returns the targets that do not exist. `text` is the text of the page at the path `page`.
func find_broken(page: String, text: String) -> Array[String]:
	var broken: Array[String] = []
	for link in _find_all(TARGET, _remove(CODE_SPAN, _remove(CODE, text))):
		var target := link.get_string(1) + link.get_string(2)
		if "://" not in target and not _exists(page, target):
			broken.append(target)
	return broken


func _exists(page: String, target: String) -> bool:
	var path := target.get_slice("#", 0).uri_decode()
	var file := page.get_base_dir().path_join(path).simplify_path() if path else page
	if not FileAccess.file_exists(file):
		return "#" not in target and DirAccess.dir_exists_absolute(file)
	return "#" not in target or target.get_slice("#", 1) in _anchors(file)


## GitHub makes an anchor from each heading, and numbers the anchors of repeated headings.
func _anchors(page: String) -> Array:
	if page not in _anchors_by_page:
		var text := _remove(CODE, FileAccess.get_file_as_string(page))
		var anchors := []
		var names := []
		for heading in _find_all(HEADING, text):
			var words := _remove(r"<[^>]*>|\]\([^)]*\)", heading.get_string(1)).strip_edges()
			var name := _remove(r"[^\p{L}\p{N}_ -]", words).to_lower().replace(" ", "-")
			anchors.append("%s-%d" % [name, names.count(name)] if name in names else name)
			names.append(name)
		for anchor in _find_all(NAMED_ANCHOR, text):
			anchors.append(anchor.get_string(1))
		_anchors_by_page[page] = anchors
	return _anchors_by_page[page]


static func _find_all(pattern: String, text: String) -> Array[RegExMatch]:
	return RegEx.create_from_string(pattern).search_all(text)


static func _remove(pattern: String, text: String) -> String:
	return RegEx.create_from_string(pattern).sub(text, "", true)
