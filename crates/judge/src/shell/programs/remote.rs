//! The programs that reach another machine, a container or a database.

use abide_core::shell::Activity::{ChangesElsewhere, GitWrite, Push, Reads, RunsCode, Send, Unknown};

use super::{Program, Trait, row};

const GH_READS: Program = row("list|ls view status diff checks watch", Reads).turns(&[("--web -w", Unknown)]);
const TEXT_SPELLINGS: &str = "-t=--title -b=--body -F=--body-file -B=--base -H=--head -d=--draft -f=--fill -l=--label";
const TEXT_FLAGS: &str =
    "--title --body --body-file --base --head --label --reviewer --assignee --template -r -a -m -T";

const COMPOSE: &[Program] = &[
    row("ps logs ls images top version", Reads),
    row("config", Reads).spellings("-o=--output").valued("--output").output_flags("--output"),
    row("down", RunsCode).spellings("-v=--volumes"),
    row("up", RunsCode).spellings("-d=--detach"),
    row("push", Push),
];

pub(super) const PROGRAMS: &[Program] = &[
    row("gh", ChangesElsewhere).spellings("-R=--repo").valued("--repo --json --jq --search").subcommands(&[
        row("pr issue", ChangesElsewhere).subcommands(&[
            GH_READS,
            row("create|new edit", ChangesElsewhere).spellings(TEXT_SPELLINGS).valued(TEXT_FLAGS),
            row("comment review", Send).spellings("-b=--body -F=--body-file -a=--approve").valued("--body --body-file"),
            row("merge", ChangesElsewhere)
                .spellings("-s=--squash -r=--rebase -m=--merge -d=--delete-branch -b=--body -t=--subject")
                .valued("--body --subject"),
            row("checkout|co", GitWrite),
        ]),
        row("release", ChangesElsewhere).subcommands(&[GH_READS, row("create|new upload", Push)]),
        row("repo run workflow label gist auth cache", ChangesElsewhere).subcommands(&[GH_READS]),
        row("search status", Reads).turns(&[("--web -w", Unknown)]),
        row("api", Reads)
            .spellings("-X=--method -f=--raw-field -F=--field -q=--jq")
            .valued("--method --raw-field --field --input -H")
            .turns(&[("--method=POST,PUT,PATCH,DELETE", ChangesElsewhere), ("--method=GET", Reads), ("--raw-field --field --input", ChangesElsewhere)]),
    ]),
    row("curl", Unknown)
        .spellings("-X=--request -d=--data -F=--form -T=--upload-file -o=--output -H=--header -k=--insecure")
        .valued("--request --data --data-raw --data-binary --json --form --upload-file --output --header -u -A -w -m")
        .output_flags("--output")
        .turns(&[
            ("--data --data-raw --data-binary --data-urlencode --data-ascii --json --form --form-string --upload-file", Send),
            ("--request=POST,PUT,PATCH,DELETE", ChangesElsewhere),
        ]),
    row("wget", Unknown)
        .spellings("-O=--output-document")
        .valued("--output-document --method")
        .output_flags("--output-document")
        .turns(&[("--post-data --post-file --body-data --body-file", Send), ("--method=POST,PUT,PATCH,DELETE", ChangesElsewhere)]),
    row("http https xh", Unknown).turns(&[("POST PUT PATCH DELETE *=*", Send)]),
    row("mail mailx sendmail mutt msmtp swaks slack slackcat ntfy", Send),
    row("ssh scp sftp ansible ansible-playbook", ChangesElsewhere),
    row("nc ncat telnet ping dig psql mysql sqlite3 mongosh redis-cli", Unknown).valued("-c -e -h -U -d"),
    row("docker podman", RunsCode).traits(&[Trait::OwnFlags]).valued("-H --host --context -c --config").subcommands(&[
        row("ps images logs inspect info version top port history diff stats", Reads),
        row("push", Push),
        row("rm rmi", RunsCode).spellings("-f=--force"),
        row("build buildx", RunsCode).valued("-t --tag -f --file").turns(&[("--push", Push)]),
        row("run exec", RunsCode).spellings("-d=--detach -v=--volume -e=--env").valued("--volume --env -p -w -u --name"),
        row("compose", RunsCode).traits(&[Trait::OwnFlags]).valued("-f --file -p --profile --env-file").subcommands(COMPOSE),
        row("image container volume network system", RunsCode).spellings("-f=--force -a=--all").subcommands(&[
            row("ls|list inspect df logs", Reads),
            row("push", Push),
        ]),
    ]),
    row("docker-compose", RunsCode).traits(&[Trait::OwnFlags]).valued("-f --file -p --profile").subcommands(COMPOSE),
    row("kubectl oc", ChangesElsewhere)
        .spellings("-n=--namespace -o=--output -l=--selector -A=--all-namespaces ns=namespace namespaces=namespace pods=pod")
        .valued("--namespace --output --selector --context --kubeconfig --cluster")
        .subcommands(&[
            row("get describe logs top explain version api-resources", Reads).turns(&[("--kubeconfig", Unknown)]),
            row("apply delete create replace", ChangesElsewhere).spellings("-f=--filename").valued("--filename"),
            row("config", Unknown).subcommands(&[row("view current-context get-contexts", Reads)]),
        ]),
    row("helm", ChangesElsewhere)
        .spellings("-n=--namespace")
        .valued("--namespace --kube-context -f --set")
        .subcommands(&[row("list|ls status history version", Reads), row("uninstall|delete", ChangesElsewhere), row("push", Push)]),
    row("terraform tofu terragrunt", ChangesElsewhere)
        .traits(&[Trait::SingleDash])
        .valued("-var -var-file -target -out")
        .folder_flags("-chdir")
        .subcommands(&[row("init plan validate fmt", RunsCode), row("show output version", Reads)]),
    row("aws gcloud gsutil az doctl pulumi cdk fly|flyctl vercel netlify heroku firebase wrangler supabase glab", ChangesElsewhere)
        .traits(&[Trait::Ordered])
        .valued("--profile --region --project --output --query"),
];
