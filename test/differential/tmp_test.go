//go:build integration
package differential
import ("github.com/yarnexporter/yarn_exporter/test/lab";"testing";"encoding/json";"os";"fmt";"github.com/yarnexporter/yarn_exporter/test/generate")
type jm struct{L int; F [aspects]map[string]string}
func TestTmp(t *testing.T){
 for seed:=*firstSeed; seed<*firstSeed+*seeds; seed++ { t.Run(fmt.Sprint(seed),func(t *testing.T){ t.Parallel()
  dir:=fmt.Sprint("/tmp/seeds/",seed); f:=dir+"/trace.json"
  b,err:=os.ReadFile(f); var js []jm
  if err!=nil { if os.Getenv("LIVE")=="" {return}
   os.MkdirAll(dir,0o755); must(t,generate.Write(dir,generate.Options{Seed:seed,Steps:randomSteps}))
   for _,m:=range playLive(t,lab.Options{ConfDir:dir,SteppedPreemption:true}){js=append(js,jm{m.line,m.figures})}
   b,_=json.Marshal(js); os.WriteFile(f,b,0o644)}
  json.Unmarshal(b,&js); var live trace; for _,m:=range js{live=append(live,moment{m.L,m.F})}
  e:=playEmbedded(t,dir); fmt.Println("SEEN",seed)
  if d:=live.difference(e,limits)+live.difference(e,usage); d!="" {t.Error(d+live.difference(e,placement))}
 })}
}
func TestDbg(t *testing.T){
 dir:=os.Getenv("DIR")
 playLive(t,lab.Options{ConfDir:dir,SteppedPreemption:true,Files:map[string][]byte{"log4j.properties":[]byte("log4j.rootLogger=WARN,f\nlog4j.appender.f=org.apache.log4j.FileAppender\nlog4j.appender.f.File="+dir+".log\nlog4j.appender.f.Append=false\nlog4j.appender.f.layout=org.apache.log4j.SimpleLayout\nlog4j.logger.org.apache.hadoop.yarn.server.resourcemanager.monitor=DEBUG\nlog4j.logger.org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler=DEBUG\nlog4j.logger.org.apache.hadoop.yarn.server.resourcemanager.rmcontainer=INFO\nlog4j.logger.org.apache.hadoop.yarn.server.resourcemanager.scheduler.common.fica=INFO\nlog4j.logger.org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.allocator=INFO\n")}})
}
