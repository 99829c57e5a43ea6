use abide_core::shell::{Activity, UseKind};

use crate::{assert_table, parse};

const READS: &str = r#"
ls -la ~/x "$DIR" | head -n 20 2>&1 >/dev/null
cd src && cat *.rs | wc -l; cd -
for f in src/*.rs; do echo "== $f"; sed -n '1,5p' "$f"; done
while IFS= read -r l; do echo "$l"; done < list
[[ -f a && $x > b ]] && echo $((1 + 2)) >&2
case $(uname) in Linux) nproc;; *) echo 1;; esac
diff <(sort a) <(sort -u b) || true
x=$(git rev-parse HEAD); echo "${x:0:7}"
git diff $(git merge-base HEAD main)..HEAD --stat
git -c color.ui=never -C x log -S word --oneline -- "$f"
GIT_PAGER=cat git show HEAD:a
git branch -avv; git branch --show-current; git branch --contains abc; git branch --list 'f*'
git tag; git tag -l 'v*'; git tag --sort=-v:refname | head
git config user.name; git config --get-regexp a b; git config --global -l
git remote get-url origin; git stash show -p; git reflog -5; git submodule status
git grep -n x; git clean -nd; git apply --check p; git symbolic-ref --short HEAD
rg -n --glob '!x' -e rm -t rust . | cut -d: -f1 | sort -u
find "$HOME" -name '*.rs' -exec grep -l x {} + -o -name -delete
find . -print0 | xargs -0 -I{} wc -c {}
fd -e rs -x wc -l
sed -n -e '/^fn /,/^}/p' -e '$=' a; sed -E 's|w|e|gi; /x/d; y/ab/cd/' a; sed '1i new' a; sed '2a where' a
awk -F: -v n=1 'NR > 1 && /a|b/ || $2 >= 3 { s += $1 } END { printf("%d > %s\n", s, (s > 1)) }' a
jq -r --arg a b '.x | @csv' a.json; yq '.a' b.yml
node --version; python3 -V; go version; cargo --version; java -version; npm ls --depth=0; pip list
gh pr view 1 --json title; gh run list; gh api repos/a/b --jq .name; gh api -X GET search/issues -f q=a
docker ps -a; docker compose -f x.yml logs web; kubectl -n a get pods -o wide
date +%F; date -d '2 days ago'; hostname; env | sort; printenv PATH; id -u
tar tf a.tar; unzip -l a.zip; gzip -dc a.gz; xxd -l 16 a; base64 -d a
journalctl -u x -n 20; dmesg | tail; top -bn1; cloc src; xmllint --xpath //a f
time timeout 5 bash -lc 'ls | tee /dev/stderr'
/usr/bin/head -c 10 a; cat <<< "rm x"; rtk git status
"#;

const OTHERS: &str = r#"
ls >| a
ls &> a
ls >& a
ls 1<> a
ls > $out
ls > 1
> a
exec 3> a
(ls) >> a
for f in a; do ls; done > a
ls | tee a
cat < /dev/tcp/host/80
cat <(rm a)
echo ${x:-$(rm a)}
x=$(touch a)
$tool a
"$(which ls)" a
./cat a
PATH=. ls
PATH=.; ls
export LD_PRELOAD=x; ls
export PATH=.
read PATH; ls
printf -v PATH .; ls
ls() { rm a; }
alias ls=rm
sudo ls
env rm a
bash
bash a.sh
bash -c "ls $x"
eval "$x"
. ./env
unknown --help
journalctl --vacuum-time=1d
xmllint --output a b
pytest --help
./gradlew --version
sed -n 'w out' a
sed 's/a/b/w out' a
sed 's/a/b/ie' a
sed 's/[/]/b/w x/p' a
sed -e p -e '1e id' a
sed --in-pl s/a/b/ a
sed -f script a
sed "$script" a
sed s/a/b/ a -i
awk 'BEGIN { system("x") }'
awk '{ print | "sh" }'
awk '{ "x" | getline }'
awk '{ printf("%s", $1) >> f }'
awk -f p.awk a
gawk -i inplace 1 a
sort -uo a a
sort --out=a a
sort $flags a
echo -delete | xargs find .
cat flags | xargs sort
find . -fprint a
find . -exec ls {} \; -delete
find . -exec sh -c 'rm "$1"' _ {} \;
fd --exec=rm
rg --pre ./x a
xxd a b
date -s now
date 010100002030
hostname x
tar xf a.tar
tar -tf a.tar --to-command=x
tar xf a.tar tf
gzip a
time -o a ls
git diff --output=a
git -c core.pager=x log
git -c alias.x=y x
git --exec-path=. status
git grep -Ox a
git branch x
git branch -u origin/x
git branch --del x
git tag v1
git config --unset a
git config set a b
git stash
git stash -m list
git remote prune origin
git reflog expire --all
git symbolic-ref HEAD x
git submodule update
git $sub
gh api -X DELETE a
gh api a -f b=c
gh api -X GET -X POST a
npm ls; npm audit fix
go env -w A=b
cargo metadata
tee a --dry-run
python3 -V a.py
ls 'a
ls; fi
"#;

#[test]
fn only_lines_that_are_known_to_read_count_as_reads() {
    let rows =
        |lines: &'static str, reads: bool| lines.trim().lines().map(move |line| (line, reads));
    assert_table(rows(READS, true).chain(rows(OTHERS, false)), |line| {
        parse(line).effects.reads_only
    });
}

#[test]
fn files_are_named_from_the_folder_in_which_the_line_starts() {
    let rows = [
        ("cat a <b >c 2>>d 2>&1 >/dev/null", "<b >c >d <a"),
        (
            "cd x && cd ../y && rm -rf a ../b /cc ~/d $HOME/e $f",
            "-y/a -b -/cc -~/d -~/e",
        ),
        ("(cd x); a && b > c", ">c"),
        ("cd $x; rm a", ""),
        ("rm a.{js,ts} -- -b", "-a.js -a.ts --b"),
        (
            "sed -i.bak -e s/a/b/ a b; sed -i '' s/a/b/ c; sed p d",
            ">a >b >c <d",
        ),
        ("perl -pi -e s/a/b/ a", ">a"),
        ("grep -A 3 x a; grep -e x b; jq --arg k v .x c", "<a <b <c"),
        (
            "mv a b; cp c d e/; cp -t f g; ln -s h i",
            "-a >b <c <d >e/ <g >f >i",
        ),
        (
            "tee -a a; touch b; truncate -s 0 c; dd if=d of=e; curl -so f x",
            ">a >b >c <d >e >f",
        ),
        (
            "git -C x rm a; git rm --cached b; git rm -n c; git mv d e",
            "-x/a -d >e",
        ),
        (
            "git checkout main; git checkout HEAD -- a; git restore b; git restore -S c; git restore -SW d",
            ">a >b >d",
        ),
        (
            "f=a; for g in b c/*; do rm \"$f\" $g; done",
            "-a -b -a -c/*",
        ),
        ("echo a b | xargs rm; find . -empty -exec rm {} +", "-a -b"),
        (
            "find tests -name '*.snap' -delete",
            "-tests/*.snap -tests/*/*.snap -tests/*/*/*.snap",
        ),
        ("find tests -name '*.snap' -mtime +1 -delete", ""),
        ("source .env", "<.env"),
    ];
    assert_table(
        rows.map(|(line, expected)| (line, expected.to_owned())),
        |line| {
            let sign = |kind| {
                [(UseKind::Read, '<'), (UseKind::Write, '>')]
                    .iter()
                    .find(|it| it.0 == kind)
                    .map_or('-', |it| it.1)
            };
            let files = parse(line).effects.files;
            files
                .iter()
                .map(|file| format!("{}{}", sign(file.kind), file.path))
                .collect::<Vec<_>>()
                .join(" ")
        },
    );
}

#[test]
fn a_file_use_says_who_names_it_and_from_where() {
    let effects = parse("ls > a; cd x; cp *.rs b").effects;
    let files: Vec<_> = effects
        .files
        .iter()
        .map(|it| (&*it.path, it.is_glob, it.from.join(" "), it.named_by))
        .collect();
    assert_eq!(
        files,
        [
            ("a", false, "".into(), None),
            ("x/*.rs", true, "".into(), Some(2)),
            ("x/b", false, "x/*.rs".into(), Some(2))
        ]
    );
    let rows = [
        ("rm a", false),
        ("make", false),
        ("rm a $b", true),
        ("make > $b", true),
        ("find -delete", true),
    ];
    assert_table(rows, |line| parse(line).effects.unnamed_writes);
}

#[test]
fn each_command_has_its_own_activity() {
    use Activity::*;
    let rows = [
        (
            "timeout 9 npm test && touch a > b",
            vec![Reads, RunsCode, Writes],
        ),
        (
            "git add . && git commit && git push",
            vec![GitWrite, GitWrite, Push],
        ),
        (
            "cargo publish; pnpm -r publish; docker push a; docker buildx build --push .; twine upload a",
            vec![Push; 5],
        ),
        (
            "mail a; curl -d a b; curl --json a b; gh pr comment 1 -b a; git send-email a",
            vec![Send; 5],
        ),
        (
            "gh pr merge; kubectl apply -f a; aws s3 rm a; terraform apply; curl -XDELETE a",
            vec![ChangesElsewhere; 5],
        ),
        ("./a.sh; python -c 1; awk -f a", vec![RunsCode; 3]),
        ("frobnicate; sudo ls", vec![Unknown, Unknown, Reads]),
    ];
    assert_table(rows, |line| parse(line).effects.activities);
}
